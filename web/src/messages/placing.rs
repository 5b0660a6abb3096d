phrases! {
    labels_match(count, total): "{count} of the group's {total} executors match.", "分组的 {total} 个执行器中有 {count} 个符合。";
    passed_lacks_labels(count): "{count} lacked the labels", "{count} 个缺少所需标签";
    passed_busy_with_item(count): "{count} had another item", "{count} 个正在处理其他条目";
    pool_use(held, slots): "{held} of {slots} slots held", "{slots} 个名额已占用 {held} 个";
    pool_more_waiting(count): "{count} more wait behind these.", "后面还有 {count} 个在等待。";
    told_slot_kept(pools): "Work waits for the pool {pools}, in which a lost run keeps a slot", "有任务在等待资源池 {pools}，而一次失联的运行仍占用名额";
    pool_free_question(run, job): "Is run #{run} of {job} over?", "{job} 的运行 #{run} 已经结束了吗？";
    pool_free_effect(executor): "Check on the machine of {executor} first. If the attempt still runs there, the pool will have one too many.", "请先到 {executor} 所在的机器上确认。如果这次尝试仍在运行，资源池会多出一次尝试。";
    pool_kept_by_lost(count): "Kept by lost runs: {count}", "被失联的运行占用：{count} 个";
    told_slot_advice(run): "It may still be running. If you know that it is over, free the slot on the run's page, or with: belfry pool free {run}", "它可能仍在运行。如果确认它已结束，请在该运行的页面上释放名额，或执行：belfry pool free {run}";
    told_stopped(count): "Holds and lost runs that keep work waiting: {count}", "使任务一直等待的挂起和失联的运行：{count} 个";
    pool_named(name): "Pool {name}", "资源池 {name}";
    item_attempt(item, number): "{item}, attempt {number}", "{item}，第 {number} 次尝试";
    items_listed(count): "{count} listed", "已列出 {count} 个";
    triggers_pending(count): "Pending: {count}", "待触发：{count} 个";
    trigger_moving(id): "Move trigger {id}", "调整延时触发 {id}";
    trigger_cancel_question(id): "Cancel trigger {id}?", "取消延时触发 {id}？";
}

texts! {
    placing_summary: "Labels, pools, items and waiting for other jobs", "标签、资源池、条目和等待其他任务";
    requires: "Required labels", "所需的执行器标签";
    requires_hint: "Such as gpu, site=berlin. Only executors with all of them get its runs.", "例如 gpu, site=berlin。只有具备全部标签的执行器才会运行它。";
    labels: "Labels", "标签";
    labels_edit: "Label an executor", "给执行器加标签";
    labels_advice: "Jobs can require labels. These are added to those that the executor has of its own, and replace any that were given here before.", "任务可以要求执行器带有某些标签。这里填写的标签会加在执行器自带的标签之上，并替换之前在这里填写的。";

    pools: "Pools", "资源池";
    pools_hint: "An attempt takes a slot in each. Separate them with commas.", "每次尝试在每个资源池各占一个名额，用逗号分隔。";
    pools_none: "No pools", "还没有资源池";
    pools_advice: "A pool limits how many runs of any jobs use something at once, such as a warehouse.", "资源池用来限制各个任务同时使用某个资源（例如数据仓库）的数量。";
    pool_new: "New pool", "新建资源池";
    pool_edit: "Edit pool", "编辑资源池";
    pool_slots: "Slots", "名额";
    pool_slots_hint: "How many attempts may use it at once. With 0, they all wait.", "可以同时使用它的尝试数。设为 0 则全部等待。";
    pool_groups_hint: "The app names of the groups that may use it, separated by commas. Leave it empty for all.", "可以使用它的分组（应用名），用逗号分隔。留空表示所有分组。";
    pool_holders: "Holding a slot", "正在占用";
    pool_waiters: "Waiting", "正在等待";
    pool_nobody: "Nobody.", "没有。";
    pool_other_group: "A run of a group that you cannot see", "你无权查看的分组的运行";
    pool_lost_until: "It may still be running, so it keeps its slot until", "它可能仍在运行，名额保留到";
    pool_lost: "It is lost but may still be running, so it keeps its slot.", "它已失联，但可能仍在运行，因此保留名额。";
    pool_slot_kept: "Slot kept", "名额被保留";
    pool_free: "Free the slot", "释放名额";
    told_slot_of_others: "The run is of another group. Its operators or an administrator can free the slot.", "该运行属于其他分组。该分组的操作员或管理员可以释放名额。";
    pool_delete_effect: "It can be deleted only while no job uses it.", "只有没有任务使用它时才能删除。";
    priority: "Priority", "优先级";
    priority_hint: "Among runs that wait for a pool, a higher one goes first.", "等待资源池时，数值大的先运行。";

    for_each: "Run for each item", "逐个处理条目";
    for_each_off: "No", "不使用";
    for_each_listed: "Of this list", "使用下面的列表";
    for_each_parent: "Of the parent's result", "取自上游任务的结果";
    items: "Items", "条目";
    items_hint: "One on each line. The task gets its item as ${belfry.item} in the params.", "每行一个。任务通过参数里的 ${belfry.item} 得到当前条目。";
    items_for_this_run: "One on each line. If the job has a list of its own, you can leave this empty.", "每行一个。任务自带列表时可以留空。";
    items_concurrency: "Items at once", "同时处理的条目数";
    items_concurrency_hint: "1 if empty.", "留空为 1。";
    items_under_way: "Under way", "处理中";
    items_not_begun: "Not begun", "未开始";
    items_done_before: "Items done by an earlier run", "之前的运行已完成的条目";
    items_find: "Find an item", "查找条目";

    wait_for: "Wait for these jobs", "等待以下任务";
    wait_for_hint: "One on each line. A run waits until each has succeeded for its latest due time.", "每行一个。运行会等到这些任务最近一次到期的运行都成功。";
    wait_for_timeout: "Longest wait (seconds)", "最长等待（秒）";
    wait_for_timeout_hint: "Then the run fails. An hour if empty.", "超时后运行失败。留空为一小时。";
    release: "Start anyway", "不再等待";
    release_question: "Start without waiting?", "不再等待，直接开始？";
    release_effect: "The run starts although the jobs that it waits for have not succeeded.", "即使它等待的任务还没有成功，也会开始运行。";
    released_by: "Started without waiting by", "跳过等待的操作者";

    triggers: "Delayed triggers", "延时触发";
    triggers_none: "None is pending.", "没有待触发的。";
    trigger_later: "Run later", "稍后运行";
    trigger_add: "Run later…", "稍后运行…";
    trigger_at: "Start at", "开始时间";
    trigger_at_hint: "Such as 2027-01-31 18:00, to start the run at that time.", "例如 2027-01-31 18:00，到那时再开始运行。";
    trigger_key: "Idempotency key", "幂等键";
    trigger_move: "Move", "调整时间";
    trigger_cancel: "Cancel it", "取消触发";
    trigger_cancel_effect: "Its run will not start.", "它将不会运行。";
    trigger_cancelled: "Cancelled", "已取消";
    trigger_overdue: "Waits for the job's earlier runs", "正在等待该任务之前的运行";
    cause_delayed: "Delayed trigger", "延时触发";

    webhook: "Webhook", "Webhook";
    webhook_advice: "Another system starts this job by posting to a secret URL. The params get the body as ${belfry.event}.", "其他系统向一个保密的地址发送 POST 请求即可启动该任务。参数里的 ${belfry.event} 就是请求体。";
    webhook_none: "The job has no webhook.", "该任务还没有 Webhook。";
    webhook_create: "Create a webhook", "创建 Webhook";
    webhook_url: "URL", "地址";
    webhook_shown_once: "Copy this now. It is not shown again.", "请现在复制，之后不会再显示。";
    webhook_signature: "Signature", "签名方式";
    webhook_unsigned: "None", "不签名";
    webhook_github: "As GitHub signs", "GitHub 签名";
    webhook_standard: "Standard Webhooks", "Standard Webhooks 签名";
    webhook_secret_hint: "Only with a signature. Leave it empty to keep the present one, or to have one generated.", "仅在使用签名时填写。留空则保留现有密钥，没有则自动生成。";
    webhook_per_minute: "Most deliveries a minute", "每分钟最多请求数";
    webhook_issued: "URL made", "地址生成于";
    webhook_former_until: "The URL before works until", "旧地址有效至";
    webhook_rotate: "Make a new URL", "更换地址";
    webhook_overlap: "The present URL goes on working for", "现有地址继续有效";
    webhook_no_overlap: "No time at all", "立即失效";
    webhook_delete_question: "Delete the webhook?", "删除 Webhook？";
    webhook_delete_effect: "Its URL stops working at once.", "它的地址会立即失效。";
    webhook_event: "Event", "事件内容";

    did_release: "Started a run without waiting", "跳过了运行的等待";
    did_trigger_move: "Moved a delayed trigger", "调整了延时触发";
    did_trigger_cancel: "Cancelled a delayed trigger", "取消了延时触发";
    did_webhook_save: "Saved a webhook", "保存了 Webhook";
    did_webhook_rotate: "Gave a webhook a new URL", "更换了 Webhook 地址";
    did_webhook_delete: "Deleted a webhook", "删除了 Webhook";
    did_pool_save: "Saved a pool", "保存了资源池";
    did_slots_free: "Freed a lost run's slots", "释放了失联运行的名额";
    did_pool_delete: "Deleted a pool", "删除了资源池";
    did_executor_labels: "Labelled an executor", "修改了执行器的标签";
}
