//! Where a job runs, how many at once, over what, and after what.

catalog! {
    bad_label(label):
        "{label} is not a label such as gpu or site=berlin",
        "{label} 不是有效的标签，应形如 gpu 或 site=berlin";
    no_executor_matches(group, labels):
        "no executor of {group} has the labels {labels}",
        "分组 {group} 没有带标签 {labels} 的执行器";
    executor_lacks_labels(executor, labels):
        "{executor} does not have the labels {labels}, which the job requires",
        "{executor} 没有任务要求的标签 {labels}";
    nothing_to_do(reason):
        "nothing to do: {reason}",
        "无需处理：{reason}";
    parent_had_nothing_to_do():
        "had nothing to do",
        "无需处理";
    no_reason_given():
        "the task gave no reason",
        "任务没有说明原因";

    bad_pool_name(name):
        "{name} is not a pool's name, which has letters, digits and - _ .",
        "{name} 不是有效的资源池名称，只能包含字母、数字和 - _ .";
    no_such_pool(name):
        "there is no pool {name}",
        "没有资源池 {name}";
    no_pool_for_group(name):
        "there is no pool {name} that this group may use",
        "没有本分组可以使用的资源池 {name}";
    pool_exists(name):
        "the pool {name} exists",
        "资源池 {name} 已存在";
    too_many_pools(limit):
        "there can be at most {limit} pools",
        "最多只能有 {limit} 个资源池";
    pool_name_is_fixed():
        "a pool's name cannot be changed",
        "资源池的名称不能修改";
    pool_is_used(jobs):
        "these jobs use the pool: {jobs}",
        "以下任务正在使用该资源池：{jobs}";
    too_many_wait_for_pools(limit):
        "{limit} attempts are already waiting for the same pools",
        "已有 {limit} 次尝试在等待同样的资源池";
    slots_freed(count, pools):
        "attempts: {count}, in the pool {pools}",
        "资源池 {pools} 中的 {count} 次尝试";
    waiting_for_pools(pools):
        "waiting for a slot in the pool {pools}",
        "正在等待资源池 {pools} 的名额";

    items_and_source():
        "list the items or take them from the parent, not both",
        "条目要么直接列出，要么取自上游任务，不能同时指定";
    items_need_parent():
        "the job takes its items from its parent; start the parent, or give items for this run",
        "该任务的条目取自上游任务；请启动上游任务，或为本次运行指定条目";
    items_need_no_schedule():
        "a job that takes its items from its parent cannot have a schedule",
        "条目取自上游任务的任务不能有自己的调度计划";
    items_and_routing(routing):
        "{routing} does not go with for_each",
        "{routing} 不能与 for_each 同时使用";
    job_has_no_items():
        "the job has no for_each",
        "该任务没有设置 for_each";
    item_without_list():
        "${{belfry.item}} needs for_each",
        "${{belfry.item}} 需要先设置 for_each";
    list_was_cut(limit):
        "a result's message is cut at {limit} characters, so items may be missing",
        "结果消息在 {limit} 个字符处被截断，可能缺少条目";
    list_is_empty():
        "the parent's result lists no items",
        "上游任务的结果里没有条目";
    no_list_from_parent(cause):
        "the parent's result is not a list of items: {cause}",
        "上游任务的结果不是条目列表：{cause}";
    waiting_for_other_items(limit):
        "waiting for its turn: {limit} items are under way",
        "正在排队：已有 {limit} 个条目在处理";
    waiting_for_free_executor():
        "waiting for another item to end, as its executor runs one at a time",
        "正在等待其他条目结束，因为执行器一次只处理一个";
    items_failed(count, total, item, reason):
        "{count} of {total} items did not succeed; {item}: {reason}",
        "{total} 个条目中有 {count} 个未成功；{item}：{reason}";
    items_left(count, total, item, reason):
        "it stopped before {count} of its {total} items were begun; {item}: {reason}",
        "运行已停止，{total} 个条目中有 {count} 个尚未开始；{item}：{reason}";
    items_not_begun(count, total):
        "{count} of {total} items were not begun",
        "{total} 个条目中有 {count} 个尚未开始";

    waiting_for_jobs(missing):
        "waiting for {missing}",
        "正在等待 {missing}";
    waited_in_vain(seconds, missing):
        "gave up after waiting {seconds} s for {missing}",
        "等待 {missing} {seconds} 秒后放弃";
    awaited_time(job, time, fate):
        "{job} of {time} ({fate})",
        "{job} 在 {time} 的运行（{fate}）";
    awaited_not_run():
        "not run",
        "未运行";
    awaited_record_gone():
        "its record was deleted",
        "记录已被删除";
    awaited_job_deleted():
        "the job was deleted",
        "该任务已被删除";
    awaited_job_never_ran():
        "it has no schedule with fixed times, and no run up to this one's due time",
        "该任务没有固定的调度时间，在本次到期时间之前也没有运行记录";
    is_awaited(jobs):
        "these jobs wait for it: {jobs}",
        "以下任务在等待它：{jobs}";
    waits_for_itself():
        "a job cannot wait for itself",
        "任务不能等待自己";
    run_awaits_no_job(run):
        "run {run} is neither held nor waiting for other jobs",
        "运行 {run} 既没有被挂起，也没有在等待其他任务";

    delayed_trigger(id, time):
        "trigger {id}, for {time}",
        "延时触发 {id}，时间 {time}";
    no_such_trigger(id):
        "there is no trigger {id}",
        "没有延时触发 {id}";
    trigger_time_has_passed(time):
        "{time} has passed",
        "{time} 已经过去";
    trigger_too_far_ahead(days):
        "must be within {days} days",
        "必须在 {days} 天之内";
    too_many_triggers(limit):
        "the job has {limit} pending triggers, which is the most",
        "该任务已有 {limit} 个待触发的延时触发，达到上限";
    key_of_other_trigger(id):
        "was used for trigger {id}, which asks for something else",
        "已用于内容不同的延时触发 {id}";
    trigger_has_fired(run):
        "it has fired, as run {run}",
        "已经触发，对应运行 {run}";
    trigger_was_cancelled():
        "it was cancelled",
        "已被取消";

    answer_by_webhook(outcome):
        "its webhook started it; {outcome}",
        "它由 Webhook 启动；{outcome}";
    job_has_no_webhook(job):
        "job {job} has no webhook",
        "任务 {job} 没有 Webhook";
    no_such_webhook():
        "there is no webhook at this URL",
        "这个地址没有对应的 Webhook";
    secret_without_signature():
        "choose how deliveries are signed, or leave the secret out",
        "请选择签名方式，或者不要填写密钥";
    signature_header_missing(header):
        "the header {header} is missing",
        "缺少请求头 {header}";
    signature_is_wrong():
        "the signature does not match the body and the webhook's secret",
        "签名与请求体和 Webhook 的密钥不符";
    signature_is_stale(minutes):
        "webhook-timestamp must be within {minutes} minutes of now",
        "webhook-timestamp 与当前时间的差必须在 {minutes} 分钟之内";
    too_many_deliveries(limit):
        "this webhook takes at most {limit} deliveries a minute",
        "该 Webhook 每分钟最多接收 {limit} 次请求";
    event_too_large(limit):
        "the job reads the body, which may therefore have at most {limit} KiB",
        "任务会读取请求体，因此请求体最大为 {limit} KiB";

    duty_lost_slots():
        "asking about lost attempts that keep pools' slots",
        "询问仍占用资源池名额的失联尝试";
    duty_pools():
        "giving out pools' slots",
        "分配资源池名额";
    duty_triggers():
        "firing delayed triggers",
        "执行延时触发";
    input_needs_quoting(name, format):
        "in a command, write ${{belfry.{name}:{format}}}, so that it stays one argument",
        "在命令里请写成 ${{belfry.{name}:{format}}}，使它始终是一个参数";
}

pub fn is_nothing_to_do(text: &super::Text) -> bool {
    text.code() == Some(entries::nothing_to_do.code)
}
