//! Flows, backfills and repairs.

catalog! {
    job_deleted_or_moved():
        "the job was deleted or moved",
        "任务已被删除或移到别的分组";
    job_deleted():
        "the job has been deleted",
        "任务已被删除";
    parent_result_gone(parent):
        "it needs the result of {parent}, which has been pruned or cleared",
        "它需要 {parent} 的结果，但该记录已被清理";
    no_parent_failed():
        "none of its parents failed",
        "它的上游任务都没有失败";
    parent_outside_flow(parent):
        "it also waits for {parent}, which is not in this flow",
        "它还在等待 {parent}，而该任务不在此流程中";
    parent_cleared():
        "has been cleared from history",
        "的记录已被清理";
    parent_held():
        "was skipped after a failure",
        "因上游失败而被跳过";
    parent_timed_out():
        "timed out",
        "已超时";
    parent_lost():
        "was lost",
        "已失联";
    parent_killed():
        "was killed",
        "已被终止";
    parent_skipped():
        "was skipped",
        "已被跳过";
    parent_unsuccessful(parent, what, run):
        "its parent {parent} {what} (run {run})",
        "上游任务 {parent} {what}（运行 {run}）";
    job_of_another_group(id):
        "#{id} of another group",
        "另一分组的任务 #{id}";
    too_many_due_times(limit):
        "the range has more than {limit} due times; take it in parts",
        "该范围内的计划时间超过 {limit} 个；请分段进行";
    backfill_must_be_serial():
        "must be 1, as the job or one that follows it would discard or cover runs that overlap",
        "必须为 1，因为该任务或它的后续任务会丢弃或覆盖重叠的运行";
    backfill_under_way(id):
        "backfill {id} of this job is still under way",
        "该任务的补跑 {id} 仍在进行";
    too_many_backfills(limit):
        "{limit} backfills are under way, which is the limit",
        "已有 {limit} 个补跑在进行，达到上限";
    no_past_due_time():
        "the range has no due time that has passed",
        "该范围内没有已过去的计划时间";
    nothing_to_backfill_but_forgotten():
        "every due time in the range has succeeded, is running, or is forgotten; run_forgotten also runs those whose records are gone",
        "该范围内的计划时间都已成功、正在运行或记录已清理；选择补跑已清理的记录（run_forgotten）可以也运行它们";
    nothing_to_backfill():
        "every due time in the range has succeeded or is running",
        "该范围内的计划时间都已成功或正在运行";
    backfill_range(id, total, from, to):
        "backfill {id}: {total} due times from {from} to {to}",
        "补跑 {id}：从 {from} 到 {to} 的 {total} 个计划时间";
    backfill_finished(id):
        "backfill {id} has already finished",
        "补跑 {id} 已经结束";
    cancelled_by(user):
        "cancelled by {user}",
        "由 {user} 取消";
    backfill_number(id):
        "backfill {id}",
        "补跑 {id}";
    no_such_backfill(id):
        "there is no backfill {id}; old ones are pruned",
        "没有补跑 {id}；旧的补跑会被清理";
    no_fixed_times():
        "the job has no fixed due times; if it follows another job, backfill that one",
        "该任务没有固定的计划时间；如果它跟随别的任务，请补跑那个任务";
    before_from():
        "is before from",
        "早于开始时间";
    in_the_future():
        "is in the future",
        "是将来的时间";
    nothing_to_resume(id):
        "no run of flow {id} has ended without success",
        "流程 {id} 没有未成功结束的运行";
    flow_superseded(run):
        "its due time has been run again, by run {run}; resuming would repeat that work",
        "它的计划时间已由运行 {run} 再次运行；续跑会重复这些工作";
    flow_root_gone(run):
        "run {run} has been pruned or cleared, so what it ran with is not known; backfill its due time, or run the job",
        "运行 {run} 已被清理，无法得知它当时的参数；请补跑它的计划时间，或直接运行任务";
    needs_role_for_each(need):
        "this needs {need} in the group of each job that is started again",
        "此操作需要每个被重新启动的任务所在分组的{need}";
    no_such_flow(id):
        "there is no flow {id}; a flow has the id of its first run, a run's root_id",
        "没有流程 {id}；流程的编号是它第一次运行的编号，即运行的 root_id";
    too_many_to_forecast(limit):
        "has more than the {limit} enabled jobs that a forecast covers",
        "已启用的任务超过了预测所能覆盖的 {limit} 个";
    repair_would_collide(run):
        "run {run} of the job is under way, and its block strategy would end one of the two; try again when that has ended, or backfill the due time",
        "该任务的运行 {run} 正在进行，阻塞策略会结束其中之一；请等它结束后再试，或补跑该计划时间";
    no_place_in_flow(id):
        "flow {id} has no place for it",
        "流程 {id} 中没有它的位置";
    ran_again(id):
        "run {id} again",
        "再次运行 {id}";
    run_is_a_range(id):
        "run {id} stands for a range of due times; backfill that",
        "运行 {id} 代表一段计划时间；请补跑这一段";
    run_has_not_ended(id):
        "run {id} has not ended",
        "运行 {id} 还没有结束";
    repair_under_way(id):
        "run {id} is already under way for its due time",
        "运行 {id} 已在处理该计划时间";
    already_repaired(run):
        "its due time has since succeeded in run {run}; to repeat the work, run that again",
        "该计划时间已在运行 {run} 中成功；若要重做，请再次运行它";
    flow_will_repeat():
        "its flow will run it again, once its parents have ended",
        "它的上游任务结束后，流程会再次运行它";
    replacement_gone(run):
        "run {run} has taken its place, and has been pruned or cleared",
        "运行 {run} 已取代它，而该记录已被清理";
    flow_under_way(id):
        "flow {id} is already under way for its due time",
        "流程 {id} 已在处理该计划时间";
}
