//! What is wrong with the admin itself.

catalog! {
    schema_is_newer(found, known):
        "a later release has migrated the database to schema version {found}, and this admin knows only {known}. It has stood down: replace it with that release",
        "更新的版本已把数据库迁移到结构版本 {found}，而本调度中心只支持到 {known}。它已停止工作：请用该版本替换它";
    cannot_fire():
        "its due times cannot be fired",
        "无法触发它的计划时间";
    cannot_watch():
        "its live runs cannot be looked after",
        "无法跟踪它未结束的运行";
    cannot_record():
        "its results cannot be recorded",
        "无法记录它的结果";
    cannot_prune():
        "its old runs cannot be pruned",
        "无法清理它的旧运行";
    jobs_set_aside(count, jobs):
        "jobs set aside, as their rows cannot be read or written: {count} ({jobs}); each job's page says why",
        "有 {count} 个任务因数据无法读写而被搁置（{jobs}）；原因见各任务页面";
    probably_waiting_for_database():
        "it is waiting, probably for the database",
        "它仍在等待，很可能是在等数据库";
    duty_stalled(duty, seconds, cause):
        "{duty} has been stalled for {seconds} s: {cause}",
        "{duty}已停滞 {seconds} 秒：{cause}";
    duty_recording():
        "recording results",
        "记录结果";
    duty_polling():
        "looking for work",
        "查找待办工作";
    duty_clock():
        "checking the clock",
        "检查时钟";
    duty_rescuing():
        "retrying and rescuing",
        "重试与恢复";
    duty_flows():
        "advancing flows",
        "推进流程";
    duty_incidents():
        "keeping incidents",
        "处理告警事件";
    duty_deadlines():
        "checking deadlines",
        "检查截止时间";
    duty_outages():
        "watching groups",
        "监视分组";
    duty_sending():
        "sending alarms",
        "发送告警";
    duty_heartbeat():
        "the heartbeat",
        "心跳";
    duty_registry():
        "checking executors",
        "检查执行器";
    duty_copying():
        "copying logs",
        "复制日志";
    duty_zones():
        "comparing zones",
        "比对时区";
    duty_clearing():
        "clearing history",
        "清理历史";
    panicked():
        "it panicked; see the admin's log",
        "发生了内部错误；详见调度中心的日志";
    host_zone_files_wrong(count):
        "this host's files give wrong rules to the zone of {count} jobs or calendars, which the admin's log names. If they are meant to follow the host's clock, give them that zone's name; for true UTC, write UTC",
        "本主机的文件给 {count} 个任务或日历的时区提供了错误的规则，名称见调度中心的日志。如果它们应跟随主机时钟，请写上该时区的名称；真正的 UTC 请写 UTC";
    clock_is_ahead(length):
        "this admin's clock is {length} ahead of the database's, so it claims no due time and changes no job; correct the clock or, on SQLite, restart the admin if its time is right",
        "本调度中心的时钟比数据库快 {length}，因此不再领取触发，也不修改任务；请校正时钟，或在使用 SQLite 且时间无误时重启调度中心";
    clock_is_behind(length):
        "this admin's clock is {length} behind the database's, so it claims no due time and changes no job; correct the clock or, on SQLite, restart the admin if its time is right",
        "本调度中心的时钟比数据库慢 {length}，因此不再领取触发，也不修改任务；请校正时钟，或在使用 SQLite 且时间无误时重启调度中心";
    duty_scheduling():
        "scheduling",
        "调度";
    duty_backfilling():
        "backfilling",
        "补跑";
    duty_encrypting():
        "checking the key for secrets",
        "检查加密密钥";
    duty_directory():
        "asking the directory about users",
        "向目录核对用户";
    duty_pruning():
        "pruning",
        "清理过期记录";
    zones_differ(own, other):
        "this admin has {own}, and another has {other}; give all admins the same release, --zone-rules and --default-zone",
        "本调度中心使用{own}，而另一个使用{other}；请让所有调度中心使用相同的版本、--zone-rules 和 --default-zone";
    zone_settings(version, zone):
        "the zone rules {version} and the default zone {zone}",
        "时区规则 {version} 和默认时区 {zone}";
        default_zone_unknown():
        "this admin cannot tell its host's time zone, so it shows times in UTC and refuses a time without a zone; start it with --default-zone",
        "本调度中心无法确定所在主机的时区，因此按 UTC 显示时间，并拒绝不带时区的时间；请用 --default-zone 启动它";
    zone_rules_alone(version):
        "the zone rules {version} and no default zone",
        "时区规则 {version}（没有默认时区）";
}
