//! Groups and their executors.

phrases! {
    job_count(count): "Jobs: {count}", "任务：{count}";
    load_of(running, queued): "{running} running · {queued} queued", "运行中 {running} · 排队 {queued}";
    executors_behind(count): "Executors that still use it: {count}.", "仍在使用旧令牌的执行器：{count} 个。";
    rotate_now_effect(count): "Executors that use it: {count}. Until they have the new token they get no runs and cannot report, and the runs that they hold end as lost.", "正在使用它的执行器：{count} 个。在换用新令牌之前，它们收不到运行、也无法上报，其持有的运行将记为丢失。";
}

texts! {
    new_group: "New group", "新建分组";
    edit_group: "Edit group", "编辑分组";
    no_groups: "No groups yet", "还没有分组";
    no_groups_advice: "A group is a cluster of executors under one app name. Every job belongs to one, so create it first.", "分组是同一应用名下的一组执行器。每个任务都属于一个分组，请先创建分组。";
    app: "App name", "应用名";
    app_hint: "Executors register under it, so it cannot be changed later.", "执行器以此名称注册，创建后不可修改。";
    title: "Title", "标题";
    sort_order: "Sort order", "排序";
    sort_order_hint: "Lower comes first.", "数值小的排在前面。";
    addresses: "Addresses", "地址";
    addresses_hint: "Leave empty, and executors register themselves. Or enter one URL on each line, and registrations are ignored.", "留空则由执行器自动注册；也可每行填写一个 URL，此时将忽略注册请求。";
    token: "Token", "令牌";
    new_token_hint: "Leave empty to have one generated.", "留空则自动生成。";
    rotate_token: "Rotate the token", "轮换令牌";
    rotate_token_advice: "Both tokens work during the overlap, so executors can move to the new one by a rolling restart.", "重叠期内新旧令牌均有效，执行器可通过滚动重启切换到新令牌。";
    new_group_token: "New token", "新令牌";
    overlap: "The present token works for another", "当前令牌继续有效";
    no_overlap: "No time: refuse it at once", "不保留：立即失效";
    overlap_until: "The former token works until", "旧令牌有效至";
    overlap_can_end: "No executor uses it any more.", "已没有执行器使用旧令牌。";
    end_overlap: "End the overlap", "结束重叠期";
    end_overlap_question: "Refuse the former token now?", "立即停用旧令牌？";
    end_overlap_effect: "An executor that still has it can no longer report, and its runs end as lost.", "仍使用旧令牌的执行器将无法上报结果，其运行会被判定为失联。";
    old_token: "Old token", "旧令牌";
    token_is_secret: "An administrator can give you the group's token.", "分组令牌请向管理员索取。";
    no_rights_yet: "You have no group yet", "你还没有任何分组的权限";
    no_rights_yet_advice: "Ask an administrator for a role in the groups that you work with.", "请联系管理员，为你分配相关分组的角色。";
    load: "Load", "负载";
    load_idle: "Idle", "空闲";
    load_is_partial: "There are too many live runs to count, so the loads may be higher.", "未结束的运行过多，实际负载可能更高。";
    executor_resting: "Out of rotation", "已摘除";
    executor_absent: "Offline. It stays out of rotation if it returns.", "已离线；重新上线后仍保持摘除。";
    executor_unreachable: "Cannot be reached", "无法访问";
    bridge: "Bridge", "桥接";
    bridged_handlers: "Its application's handlers are not listed", "未列出其应用的处理器";
    executor_unresponsive: "Not answering", "无响应";
    take_out: "Take out", "摘除";
    take_out_hint: "It gets no new runs. Those that it holds go on.", "不再向其分配新的运行，已有的运行不受影响。";
    put_back: "Put back", "恢复";
    show_token: "Show the token", "显示令牌";
    self_registered: "Executors register themselves", "执行器自动注册";
    hand_entered: "Executors entered by address", "手动录入执行器地址";
    executor: "Executor", "执行器";
    executors: "Executors", "执行器";
    kind: "Kind", "类型";
    native: "Belfry", "Belfry";
    stock: "XXL-JOB", "XXL-JOB";
    last_heartbeat: "Last heartbeat", "最近心跳";
    never_seen: "Has not answered", "尚无响应";
    handlers: "Handlers", "处理器";
    handlers_unknown: "Not announced", "未上报";
    runs_scripts: "runs scripts", "可运行脚本";
    no_executors: "No executor is online.", "没有在线的执行器。";
    connect: "Connect an executor", "接入执行器";
    connect_native: "Belfry's executor, with the group's token in place of TOKEN:", "Belfry 执行器（请将 TOKEN 替换为分组的令牌）：";
    connect_stock: "An application with XXL-JOB's Java library:", "使用 XXL-JOB Java 库的应用：";
    delete_group_effect: "Its token stops working, and its secrets are deleted. A group that still has jobs cannot be deleted.", "其令牌将失效，机密将被删除。仍有任务的分组无法删除。";
    group_job_api: "Its token may add, change, start and delete its jobs through XXL-JOB 3.5's job API", "允许其令牌通过 XXL-JOB 3.5 的任务接口新增、修改、启动和删除本组任务";
    rotate_now_question: "Refuse the present token at once?", "立即停用当前令牌？";
}
