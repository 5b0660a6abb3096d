//! Past runs, their logs, and the answers of "What happened at".

catalog! {
    log_too_long():
        "it is too long to read",
        "日志太长，无法读完";
    group_deleted():
        "its group was deleted",
        "它的分组已被删除";
    log_unreadable(executor, cause):
        "cannot read the log from {executor}: {cause}",
        "无法从 {executor} 读取日志：{cause}";
    answer_skipped(reason):
        "it was skipped: {reason}",
        "已跳过：{reason}";
    run_ended(id, state):
        "run {id} {state}",
        "运行 {id} 的结果是{state}";
    run_is(id, state):
        "run {id} is {state}",
        "运行 {id} {state}";
    run_ended_because(id, state, reason):
        "run {id} ended {state}: {reason}",
        "运行 {id} 的结果是{state}：{reason}";
    run_is_because(id, state, reason):
        "run {id} is {state}: {reason}",
        "运行 {id} {state}：{reason}";
    answer_not_started(outcome):
        "it has not started; {outcome}",
        "它没有开始；{outcome}";
    late_by_edit():
        ", as an edit put its time into the past",
        "，因为一次修改使它的时间变成了过去";
    late_by_outage():
        ", as no admin could fire it in time",
        "，因为没有调度中心能及时触发";
    answer_late(seconds, why, outcome):
        "it ran {seconds} s late{why}; {outcome}",
        "它晚了 {seconds} 秒才运行{why}；{outcome}";
    answer_on_time(outcome):
        "it ran on time; {outcome}",
        "已准时运行；{outcome}";
    answer_after_parent(outcome):
        "it ran after its parent; {outcome}",
        "它在上游任务之后运行了；{outcome}";
    answer_by_hand(user, outcome):
        "{user} started it; {outcome}",
        "{user} 启动了它；{outcome}";
    not_positive():
        "must be 1 or more",
        "必须大于等于 1";
    no_such_attempt(run, id):
        "run {run} has no attempt {id}",
        "运行 {run} 没有尝试 {id}";
    answer_forgotten(what, time):
        "{what} {time}, but its record has been pruned or cleared",
        "{what} {time}，但记录已被清理";
    was_due_at():
        "it was due at",
        "它应触发于";
    was_backfilled_for():
        "it was backfilled for",
        "它补跑过";
    answer_will_skip(why):
        "it will be skipped: {why}",
        "它将被跳过：{why}";
    answer_upcoming(time):
        "it is due at {time}",
        "它将在 {time} 触发";
    answer_unfired():
        "it is due, and no admin has fired it yet",
        "它已到计划时间，但还没有调度中心触发它";
    answer_no_job_yet():
        "the job did not exist yet",
        "当时任务还不存在";
    answer_no_schedule():
        "it has no schedule, and no run has that due time",
        "它没有调度计划，也没有运行对应这个时间";
    next_due_time(time):
        "; its next due time after that is {time}",
        "；此后的下一个计划时间是 {time}";
    answer_not_due(hint):
        "its schedule has no due time then{hint}",
        "它的调度计划在那时没有计划时间{hint}";
    answer_other_schedule():
        "the job had another schedule when that time was to fire",
        "到该时间应触发时，任务用的是另一个调度计划";
    answer_unknown():
        "nothing is known of that time",
        "没有关于那个时间的任何记录";
    created_paused():
        "created it paused",
        "以暂停状态创建了它";
    paused_it():
        "paused it",
        "暂停了它";
    answer_paused(user, action, time):
        "{user} {action} at {time}",
        "{user} 于 {time} {action}";
    answer_other_group():
        "the job was in another group then",
        "当时任务在另一个分组";
    waits_for_parents():
        "it waits for its parents",
        "它在等待上游任务";
    its_run_is_gone():
        "its run has been pruned or cleared",
        "它的运行已被清理";
    still_to_come():
        "it is still to come",
        "它还没到时间";
    nothing_known():
        "nothing is known of it",
        "没有关于它的记录";
    not_in_that_flow():
        "it was not part of that flow",
        "它不在那次流程中";
    no_flow_began():
        "no flow began",
        "没有流程开始";
    answer_follows(own, job, explanation):
        "{own}. It follows {job}, and as for that, {explanation}",
        "{own}。它跟随 {job}，而该任务的情况是：{explanation}";
    answer_follows_hidden(own):
        "{own}. It follows a job of another group",
        "{own}。它跟随另一分组的任务";
    too_many_clearings(limit):
        "{limit} clearings are under way; wait for one to end",
        "已有 {limit} 个清理在进行；请等其中一个结束";
    not_later_than(field):
        "must be later than {field}",
        "必须晚于 {field}";
    older_than_days(days):
        "older than (days): {days}",
        "早于 {days} 天";
    runs_kept(count):
        "runs kept of each job: {count}",
        "每个任务保留的运行数：{count}";
    answer_later(answer, later):
        "{answer}. Later, {later}",
        "{answer}。后来，{later}";
    answer_besides(answer, other):
        "{answer}. Besides, {other}",
        "{answer}。此外，{other}";
    answer_moved(answer, own, moved):
        "{answer}. Its calendar moved {own} to {moved}",
        "{answer}。它的日历把 {own} 移到了 {moved}";
}
