//! Holds.

catalog! {
    held(author, reason):
        "held by {author}: {reason}",
        "已由 {author} 挂起：{reason}";
    held_times(times, hold, rule):
        "{times} {hold}; {rule}",
        "{times}{hold}；{rule}";
    held_time_skipped(hold, rule):
        "{hold}; {rule}",
        "{hold}；{rule}";
    skipped_at_release(name, hold):
        "skipped by {name} at the release, after it was {hold}",
        "{name} 解除挂起时将其跳过，此前{hold}";
    late_by_hold():
        ", as it was held",
        "，因为它曾被挂起";
    hold_after_restore():
        "the database may have been restored, so what was due since its backup may have run already",
        "数据库可能是从备份恢复的，备份之后到期的任务也许已经运行过";
    choose_after_restore():
        "must be run or skip, as the runs that wait may have run before the restore",
        "必须是 run 或 skip，因为等待中的运行可能在恢复之前已经运行过";
    held_runs_skipped(count):
        "runs skipped: {count}",
        "跳过的运行：{count} 个";
    no_such_hold(id):
        "there is no hold {id}; it may have ended",
        "没有挂起 {id}，它可能已经结束";
    too_many_holds(limit):
        "there can be {limit} holds at once; hold a group instead of its jobs",
        "最多同时存在 {limit} 个挂起；请挂起整个分组，而不是逐个挂起任务";
    hold_end_is_past(time):
        "{time} has passed",
        "{time} 已经过去";
    duty_holds():
        "releasing held runs",
        "放行被挂起的运行";
    awaited_job_held():
        "held",
        "已挂起";
}
