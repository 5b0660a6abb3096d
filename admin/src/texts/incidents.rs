//! Incidents and deadlines.

catalog! {
    running_too_long(seconds):
        "it is still running after the expected {seconds} s",
        "已超过预期的 {seconds} 秒，仍在运行";
    no_executor_answers(group, count, address, cause):
        "no executor in group {group} answers ({count} tried); {address}: {cause}",
        "分组 {group} 没有执行器响应（试了 {count} 个）；{address}：{cause}";
    bad_reminder(min, max):
        "must be 0 for never, or from {min} to {max}",
        "应为 0（不提醒），或在 {min} 到 {max} 之间";
    not_led_to(run):
        "it has not started, as run {run} has not led to it",
        "它没有开始，因为运行 {run} 还没有轮到它";
    not_started():
        "it has not started",
        "它没有开始";
    succeeded_too_late():
        "it succeeded too late",
        "超过期限后才成功";
    its_run_ended(state):
        "its run ended {state}",
        "它的运行结果是{state}";
    its_run_is_still(state):
        "its run is still {state}",
        "运行仍处于“{state}”状态";
    overdue(seconds, standing):
        "no success within {seconds} s of the due time; {standing}",
        "应触发后 {seconds} 秒内没有成功；{standing}";
    no_such_incident(id):
        "there is no incident {id}; old ones are pruned",
        "没有告警事件 {id}；旧的事件会被清理";
    needs_role_somewhere(need):
        "this needs {need} in a group",
        "此操作需要至少一个分组的{need}";
    incident_number(id):
        "incident {id}",
        "告警事件 {id}";
    bad_silence_end(days):
        "must be in the future, by at most {days} days",
        "必须是将来的时间，最多 {days} 天";
    incident_closed(id):
        "incident {id} is already closed",
        "告警事件 {id} 已经关闭";
}
