//! Why a run or an attempt is in its state.

catalog! {
    schedule_stopped(cause):
        "the schedule has stopped until the job is saved again: {cause}",
        "调度已停止，重新保存任务后才会继续：{cause}";
    one_due_time(time):
        "the due time {time} was",
        "计划时间 {time} ";
    several_due_times(count, first, last):
        "{count} due times from {first} to {last} were",
        "从 {first} 到 {last} 的 {count} 个计划时间";
    misfire_skips():
        "the misfire policy is skip",
        "错过触发时的策略是跳过";
    misfire_in_blackout():
        "nothing is caught up during a blackout",
        "禁止时段内不补触发";
    misfire_fires_once():
        "fire_once runs only the latest",
        "策略为补触发一次，只运行最近的一个";
    misfire_fires_latest(limit):
        "fire_all runs only the latest {limit}",
        "策略为逐次补触发，只运行最近的 {limit} 个";
    missed_in_outage(times, rule):
        "{times} missed while no admin could fire the job; {rule}",
        "{times}已错过，当时没有调度中心能触发该任务；{rule}";
    missed_by_edit(times, rule):
        "{times} put into the past by an edit; {rule}",
        "{times}因修改而变成过去的时间；{rule}";
    saved_late(times, seconds):
        "{times} more than {seconds} s in the past when the job was saved",
        "{times}在保存任务时已过去 {seconds} 秒以上";
    dropped_by_new_schedule(times):
        "{times} still to fire when the job's schedule was changed",
        "{times}在修改调度计划时尚未触发";
    dropped_by_pause(times):
        "{times} still to fire when the job was paused",
        "{times}在暂停任务时尚未触发";
    covered(run):
        "covered by run {run}",
        "被运行 {run} 覆盖";
    queues_full(limit):
        "{limit} runs of the job are already queued on executors",
        "该任务已有 {limit} 次运行在执行器上排队";
    discarded_at_limit(limit):
        "discarded: the job is at its max_concurrent of {limit}",
        "已丢弃：任务已达到最大并发数 {limit}";
    too_many_waiting(limit):
        "{limit} runs of the job are already waiting for a slot",
        "该任务已有 {limit} 次运行在等待空位";
    waiting_for_slot(limit):
        "waiting for a slot: the job's max_concurrent is {limit}",
        "等待空位：任务的最大并发数是 {limit}";
    waiting_for_kill(executor):
        "waiting until a kill of the job has reached {executor}",
        "等待对该任务的终止请求到达 {executor}";
    dropped_for_edited_task(run):
        "the job's task was edited, and the stock executor dropped the old one for run {run}",
        "任务内容已修改，XXL-JOB 执行器为运行 {run} 丢弃了旧的内容";
    chosen_executor_left(executor, group):
        "the chosen executor {executor} has left group {group}",
        "指定的执行器 {executor} 已离开分组 {group}";
    no_executor_took_it(group, cause):
        "no executor in group {group} could take it; {cause}",
        "分组 {group} 没有可用的执行器；{cause}";
    waiting_for_executor(cause, seconds):
        "{cause} (waiting up to {seconds} s)",
        "{cause}（最多等待 {seconds} 秒）";
    executor_too_slow(executor):
        "{executor} is not taking triggers fast enough",
        "{executor} 接收触发的速度跟不上";
    clock_was_ahead():
        "recorded while the admin's clock was ahead; no due time was missed",
        "记录时调度中心的时钟偏快；没有错过任何计划时间";
    missed_until_clock_step(count, first, last):
        "{count} due times from {first} to {last} were missed while no admin could fire the job",
        "从 {first} 到 {last} 的 {count} 个计划时间已错过，当时没有调度中心能触发该任务";
    group_deleted_meanwhile():
        "its group was deleted before it ended",
        "它结束前分组已被删除";
    no_reply_seen(executor):
        "it may or may not have reached {executor}: no admin saw a reply",
        "不确定是否已到达 {executor}：没有调度中心收到回复";
    killed_along(run):
        "killed along with run {run}: a stock executor can only kill all of a job's runs",
        "随运行 {run} 一起被终止：XXL-JOB 执行器只能终止一个任务的全部运行";
    earlier_attempt_runs(number):
        "attempt {number} is still running after all, so the retry waits for its end",
        "第 {number} 次尝试其实仍在运行，重试将等它结束";
    earlier_attempt_succeeded():
        "an earlier attempt succeeded after all",
        "之前的一次尝试最终成功了";
    retry_due(number, tries, time, cause):
        "attempt {number} of {tries} is due at {time}, after: {cause}",
        "第 {number} 次尝试（共 {tries} 次）将在 {time} 进行，上一次：{cause}";
    stopping(cause):
        "stopping: {cause}",
        "正在停止：{cause}";
    stopping_with_news(cause, news):
        "stopping: {cause}; {news}",
        "正在停止：{cause}；{news}";
    shards_failed(count, shards, shard, reason):
        "{count} of {shards} shards did not succeed; shard {shard}: {reason}",
        "{shards} 个分片中有 {count} 个没有成功；分片 {shard}：{reason}";
    not_retried(reason, why):
        "{reason} (not retried: {why})",
        "{reason}（未重试：{why}）";
    retry_cancelled(why):
        "retry cancelled: {why}",
        "重试已取消：{why}";
    timed_out():
        "it ran past the job's timeout",
        "运行超过了任务的超时时间";
    no_message(state):
        "the executor reported it {state} without a message; see the log",
        "执行器报告的结果是{state}，没有附带消息；请查看日志";
    timed_out_saying(said):
        "it ran past the job's timeout; the executor said: {said}",
        "运行超过了任务的超时时间；执行器回复：{said}";
    discarded_late(executor):
        "discarded by {executor}: the job is still busy there",
        "被 {executor} 丢弃：该任务仍在那里运行";
    never_started(executor):
        "it never started, as {executor} was away",
        "它从未开始，因为 {executor} 当时不在线";
    none_idle(said):
        "no executor is free for this job; {said}",
        "没有执行器空闲；{said}";
    refused(executor, cause):
        "{executor} refused it: {cause}",
        "{executor} 拒绝执行：{cause}";
    discarded(executor, cause):
        "discarded by {executor}: {cause}",
        "任务仍在运行，本次被 {executor} 丢弃：{cause}";
    in_doubt(executor, cause):
        "it may or may not have reached {executor}: {cause}",
        "不确定是否已到达 {executor}：{cause}";
    kill_refused(executor, said):
        "{executor} refused the kill: {said}",
        "{executor} 拒绝了终止请求：{said}";
    no_status(executor):
        "{executor} answers, but says nothing of it",
        "{executor} 有响应，但没有提到它";
    overtaken(executor):
        "{executor} has gone on to other runs, and sent no result",
        "{executor} 已开始处理别的运行，却没有发来结果";
    has_log():
        "; it has a log of this attempt, so it started",
        "；它有这次尝试的日志，说明已开始运行";
    has_no_log():
        "; it has no log of this attempt, so it probably never started",
        "；它没有这次尝试的日志，很可能从未开始";
    idle_without_result(executor, evidence):
        "{executor} is idle, and sent no result{evidence}",
        "{executor} 已空闲，却没有发来结果{evidence}";
    only_heartbeats(executor, cause):
        "{executor} sends heartbeats, but does not answer: {cause}",
        "{executor} 有心跳，但不响应：{cause}";
    executor_silent(executor, cause):
        "{executor} stopped answering: {cause}",
        "{executor} 不再响应：{cause}";
    lost_while_stopping(finding, reason):
        "{finding}; it was to be stopped: {reason}",
        "{finding}；它本应被停止：{reason}";
    killed_saying(reason, said):
        "{reason}; the executor said: {said}",
        "{reason}；执行器回复：{said}";
    key_reused(run):
        "has started run {run} with another body; use a new key",
        "已用另一个请求体启动了运行 {run}；请换一个键";
    run_already_ended(id, state):
        "run {id} has already ended as {state}",
        "运行 {id} 已经结束，结果是{state}";
    killed_by(user):
        "killed by {user}",
        "被 {user} 终止";
    killed_with_all(user):
        "killed by {user}, with all the job's runs",
        "被 {user} 连同该任务的全部运行一起终止";
    all_live_runs(count):
        "all its live runs: {count}",
        "全部 {count} 个未结束的运行";
    no_such_run(id):
        "there is no run {id}; old runs are pruned",
        "没有运行 {id}；旧的运行会被清理";
    executor_message(text):
        "{text}",
        "{text}";
    state_waiting():
        "waiting",
        "等待中";
    state_queued():
        "queued",
        "排队中";
    state_running():
        "running",
        "运行中";
    state_succeeded():
        "succeeded",
        "成功";
    state_failed():
        "failed",
        "失败";
    state_timed_out():
        "timed_out",
        "超时";
    state_killed():
        "killed",
        "已终止";
    state_lost():
        "lost",
        "失联";
    state_skipped():
        "skipped",
        "已跳过";
    parent_failed():
        "failed",
        "失败了";
    stopped_at_timeout(said):
        "{said}",
        "运行超过了任务的超时时间（{said}）";
    stopped_by_executor(said):
        "{said}",
        "被执行器终止（{said}）";
    interrupted(said):
        "{said}",
        "执行器在运行期间退出，结果未知（{said}）";
    handed_back(said):
        "{said}",
        "执行器退出时它仍在排队（{said}）";
}
