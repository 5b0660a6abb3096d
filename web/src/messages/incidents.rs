//! Incidents, in the console and in the messages that are sent about them.

phrases! {
    told_failed(name): "{name} failed", "{name} 运行失败";
    told_timed_out(name): "{name} timed out", "{name} 运行超时";
    told_lost(name): "{name} was lost", "{name} 运行失联";
    told_overdue(name): "{name} has not succeeded in time", "{name} 未在期限内成功";
    told_missed(name): "{name} missed a due time", "{name} 错过了计划时间";
    told_slow(name): "{name} is running longer than expected", "{name} 运行时间超出预期";
    told_no_executors(name): "Group {name} has no executor", "分组 {name} 没有可用的执行器";
    told_again(what): "Again: {what}", "再次发生：{what}";
    told_flapping(what): "Flapping: {what}", "反复发生：{what}";
    told_reminder(what): "Still open: {what}", "仍未恢复：{what}";
    told_recovered(name): "Recovered: {name}", "已恢复：{name}";
    told_closed(what): "Closed: {what}", "已关闭：{what}";
    told_digest(open, over): "Digest of incidents: {open} open, {over} over", "告警汇总：{open} 个未恢复，{over} 个已结束";
    ending_succeeded(run): "Run {run} succeeded", "运行 {run} 已成功";
    ending_corrected(run): "A late result shows that run {run} succeeded", "迟到的结果表明运行 {run} 已成功";
    ending_slow_run(run, state): "Run {run} ended as {state}", "运行 {run} 已结束，状态为 {state}";
    told_runs_lost(group): "An executor of group {group} lost its runs", "分组 {group} 的执行器丢失了正在进行的运行";
    told_partly_recovered(group, count): "Group {group} is back; jobs that have not succeeded since: {count}", "分组 {group} 已恢复，但仍有 {count} 个任务尚未成功";
    ending_by_hand(by): "Closed by {by}", "由 {by} 关闭";
    incident_number(id): "Incident {id}", "告警事件 {id}";
    incidents_open_count(count): "Open incidents: {count}", "未关闭的告警事件：{count} 个";
    incident_silence_for(length): "Silence for {length}", "静默 {length}";
    incidents_acknowledge_effect(count): "Open incidents that match, on all pages: {count}. Those that you may operate send no more reminders, unless they get worse.", "所有页中匹配的未关闭事件：{count} 个。其中你有操作权限的将不再提醒，除非情况恶化。";
}

texts! {
    told_test: "A test from Belfry: this channel works", "Belfry 测试消息：此渠道工作正常";
    told_refused: "Belfry has an alarm whose text this chat refused", "Belfry 有一条告警，其内容被此聊天服务拒收";
    told_link: "Open in Belfry", "在 Belfry 中查看";
    told_log: "End of the log", "日志末尾";
    told_messages: "Messages summed up", "合并的消息数";
    told_former_reason: "The reason was", "此前的原因";
    ending_executors_back: "An executor answers again", "执行器已恢复响应";
    ending_deleted: "It was deleted", "对象已被删除";

    incidents: "Incidents", "告警事件";
    incident: "Incident", "告警事件";
    incidents_none_open: "No incident is open", "没有未关闭的告警事件";
    incidents_none_closed: "No closed incident", "没有已关闭的告警事件";
    incidents_advice: "A job's final failure opens one, and its next success closes it.", "任务最终失败时开启告警事件，下一次成功时自动关闭。";
    incidents_no_channel: "No channel is set up, so only the addresses that jobs name are told.", "尚未配置告警渠道，目前只会通知任务中填写的邮箱。";
    incident_open: "Open", "未恢复";
    incident_acknowledged: "Acknowledged", "已确认";
    incident_silenced: "Silenced", "已静默";
    incident_recovering: "Recovering", "恢复观察中";
    incident_closed: "Closed", "已关闭";
    incident_opened: "Since", "开始时间";
    incident_latest: "Latest", "最近发生";
    incident_lasted: "Lasted", "持续时长";
    incident_ending: "End", "结束原因";
    incident_failures: "Failures", "失败次数";
    incident_affected: "Jobs hit", "受影响的任务数";
    incident_unrecovered: "Jobs that have not succeeded since", "此后尚未成功的任务";
    incident_flapping: "Flapping", "反复发生";
    incident_flapping_effect: "It now stays open until an hour has passed without trouble. A new cause is still told, and so is trouble that lasts five minutes.", "连续一小时没有问题后才会关闭。新的原因以及持续五分钟的问题仍会通知。";
    incident_acknowledge: "Acknowledge", "确认";
    incident_acknowledge_hint: "Stops the reminders. Its end is still told.", "停止重复提醒；恢复时仍会通知。";
    incident_acknowledged_by: "Acknowledged by", "确认人";
    incident_silence: "Silence", "静默";
    incident_silence_hint: "Until then only its recovery is told, once. Failures after that are silent too.", "在此之前只通知一次恢复，之后再次失败也不通知。";
    incident_silenced_until: "Silenced until", "静默至";
    incident_end_silence: "End the silence", "取消静默";
    incident_close: "Close", "关闭";
    incident_close_question: "Close this incident?", "关闭此告警事件？";
    incident_close_effect: "Those who were told of it are told so. The next failure opens a new one.", "已收到告警的人会收到关闭通知。再次失败将开启新的告警事件。";
    incident_see_run: "Run and log", "查看运行和日志";
    incident_nobody_told: "Nobody was told. Its group has no channel, and no job concerned has an alarm address.", "未通知任何人：分组没有告警渠道，相关任务也没有告警邮箱。";

    event_opened: "Opened", "首次告警";
    event_worsened: "Worsened", "情况恶化";
    event_failed_again: "Failed again", "再次失败";
    event_reminder: "Reminder", "重复提醒";
    event_recovered: "Recovered", "已恢复";
    event_test: "Test", "测试";

    alarms: "Alarms", "告警";
    alarm_emails: "Alarm mail to", "告警邮箱";
    alarm_emails_hint: "Told beside the group's channels. Separated by commas.", "在分组的告警渠道之外另行通知。以逗号分隔。";
    alarm_after_failures: "Failures in a row first", "连续失败几次后告警";
    alarm_after_failures_hint: "Empty for 1. A run counts once, after its retries.", "留空为 1。每次运行在重试结束后计一次。";
    alarm_every_failure: "A message for every failure", "每次失败都发送消息";
    alarm_remind: "Remind every (seconds)", "重复提醒间隔（秒）";
    alarm_remind_hint: "Empty for the admin's setting, 0 for never.", "留空则使用调度中心的设置，0 表示不提醒。";
    alarm_deadline: "Must succeed within (seconds)", "须在多久内成功（秒）";
    alarm_deadline_hint: "Of each due time, even if nothing starts.", "从每个计划时间算起，即使未开始运行也会告警。";
    alarm_expected: "Expected to end within (seconds)", "预期运行时长（秒）";
    alarm_expected_hint: "Unlike the timeout, it does not stop the run.", "与超时不同，不会终止运行。";
    alarm_ignore_missed: "No alarm for a missed due time", "错过计划时间时不告警";
    alarm_log_lines: "Lines of the log in a message", "消息中的日志行数";
    alarm_log_lines_hint: "Empty for 20, 0 for none.", "留空为 20，0 表示不附带日志。";
    alarm_yes: "Yes", "是";

    did_incident_acknowledge: "Acknowledged an incident", "确认告警事件";
    did_incident_silence: "Silenced an incident", "静默告警事件";
    did_incident_close: "Closed an incident", "关闭告警事件";
    ending_moved: "The job was moved to another group", "任务已移至其他分组";
    incidents_acknowledge_all: "Acknowledge all", "全部确认";
    incidents_acknowledge_question: "Acknowledge all that match?", "确认所有匹配的事件？";
}
