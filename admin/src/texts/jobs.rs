//! Refusals and warnings about jobs and job files.

catalog! {
    job_is_draft():
        "the job is a copy that has not been turned on; resume it first",
        "该任务是尚未启用的草稿；请先恢复它";
    only_cron_moves():
        "only a cron schedule can move to a working day",
        "只有 cron 调度计划能移到工作日";
    delay_cannot_spread():
        "a fixed delay has no fixed times to spread",
        "固定延迟没有固定的时间可供错峰";
    ends_before_start():
        "is before starts_at",
        "早于开始时间";
    placeholder_needs_shell():
        "a parent's message could add arguments to the command; end its placeholder with :shell",
        "上游任务的消息可能给命令添加参数；请在占位符末尾加上 :shell";
    placeholder_not_closed(opening):
        "a {opening} has no closing }}",
        "{opening} 缺少结尾的 }}";
    filled_params_too_large(limit):
        "are larger than {limit} KiB with their placeholders filled in",
        "填入占位符后超过了 {limit} KiB";
        placeholder_needs_zone():
        "the time in a placeholder needs a zone, and this admin cannot tell its host's; use a cron schedule with a zone, or start the admin with --default-zone",
        "占位符里的时间需要时区，而本调度中心无法确定所在主机的时区；请使用带时区的 cron 调度计划，或用 --default-zone 启动调度中心";
    time_shift_too_far():
        "the shift leads past the years that Belfry can count",
        "偏移后超出了 Belfry 支持的年份范围";
    bad_time_format():
        "the format has an unknown % code; try %Y-%m-%d %H:%M:%S",
        "格式中有无法识别的 % 代码；可以试试 %Y-%m-%d %H:%M:%S";
    bad_time_shift():
        "shift the time by something like -1d, +2h or -1mo",
        "时间偏移应形如 -1d、+2h 或 -1mo";
    unknown_placeholder():
        "the placeholders are due_at, run_id, attempt, item, event, parent_message, parent_messages, parent_items and secret.NAME",
        "可用的占位符是 due_at、run_id、attempt、item、event、parent_message、parent_messages、parent_items 和 secret.名称";
    unknown_message_format():
        "its formats are json, shell and url",
        "可用的格式只有 json、shell 和 url";
    year_out_of_range():
        "must be in the years 1970 to 2999",
        "年份必须在 1970 到 2999 之间";
    too_many_to_export(limit):
        "there are more than {limit} jobs; export one group at a time",
        "任务超过 {limit} 个；请逐个分组导出";
    too_many_groups(limit):
        "there would be more than {limit} groups",
        "分组将超过 {limit} 个";
    too_many_calendars(limit):
        "there would be more than {limit} calendars",
        "日历将超过 {limit} 个";
    listed_twice(name):
        "{name} is listed twice",
        "{name} 出现了两次";
    only_in_job_files():
        "is only for job files; here, just change the name",
        "只能用在任务文件中；在这里直接修改名称即可";
    former_job_is_listed(job):
        "another entry stands for {job}; apply the new name first, and reuse the old one afterwards",
        "另一个条目已经对应 {job}；请先应用新名称，之后再重新使用旧名称";
    looks_like_existing(job, other):
        "{job} is new, but looks like {other}. If it is the same job, add renamed_from: {other}",
        "{job} 是新任务，但与 {other} 很像。如果是同一个任务，请加上 renamed_from: {other}";
    stays_paused(job):
        "job {job} stays paused, though its file has it enabled",
        "任务 {job} 保持暂停，尽管文件中它是启用的";
    pause_is_ended(job):
        "job {job} was paused, and its file newly enables it",
        "任务 {job} 原本已暂停，文件现在启用了它";
    not_pruned(job):
        "job {job} is in no file, but is not pruned, as it was never applied from one",
        "任务 {job} 不在任何文件中，但它从未通过文件应用过，因此不会被清除";
    pause_is_taken_over(job):
        "job {job} is now paused by its file, so enabling it there will resume it",
        "任务 {job} 现在由文件暂停，在文件中启用它就会恢复";
    no_former_job(job, former):
        "{job} is a new job, as its renamed_from, {former}, names none",
        "{job} 是新任务，因为它的 renamed_from（{former}）没有对应的任务";
    both_names_exist(job, former):
        "{job} and {former} both exist, so nothing is renamed. To rename it, delete {job} first",
        "{job} 和 {former} 都已存在，因此不会重命名。要重命名，请先删除 {job}";
    would_be_pruned(name):
        "{name} is not listed, and so would be pruned",
        "{name} 不在文件中，将被删除";
    pruned_job_is_named(name, owner, field):
        "{name} would be deleted, but {owner} has it in {field}",
        "{name} 将被删除，但 {owner} 的 {field} 中引用了它";
    about_several(job, others, warning):
        "{job} and {others} more: {warning}",
        "{job} 等（另有 {others} 个）：{warning}";
        imported():
        "imported",
        "导入";
    cut_over():
        "cut over from XXL-JOB",
        "从 XXL-JOB 切换过来";
    moved_back():
        "moved back to XXL-JOB",
        "切回 XXL-JOB";
    applied_from_file():
        "Applied from a file",
        "从文件应用";
    group_created_meanwhile():
        "a group was created meanwhile; apply the file again",
        "刚有分组被创建；请重新应用文件";
    job_ids_used_up():
        "every 32-bit job id has been used",
        "32 位的任务编号已全部用完";
    paused_by(user):
        "{user} paused the job",
        "{user} 暂停了任务";
    deleted_by(user):
        "{user} deleted the job",
        "{user} 删除了任务";
    parents_never_meet():
        "its parents can never be in one flow, as no job leads to all of them, so it would never start; give them a common parent, or make one follow the other",
        "它的上游任务不可能出现在同一个流程中，因为没有任务能同时通向它们，所以它永远不会开始；请给它们一个共同的上游任务，或让其中一个跟随另一个";
    cycle(cycle):
        "would make a cycle: {cycle}",
        "会形成循环：{cycle}";
    flow_too_large(root, size, limit):
        "the flow from {root} would have {size} jobs, and the limit is {limit}",
        "从 {root} 开始的流程将有 {size} 个任务，而上限是 {limit}";
    own_child():
        "would make a cycle: a job cannot be its own child",
        "会形成循环：任务不能是自己的子任务";
    hidden_job_not_linked(job):
        "{job} is not among them now; name a job as group/name",
        "{job} 现在不在其中；请用 分组/名称 指明任务";
    no_group_in_path(job, group):
        "{job}: there is no group {group}",
        "{job}：没有分组 {group}";
    no_such_job(job):
        "there is no job {job}",
        "任务 {job} 不存在";
    saved_meanwhile(author, revision, based_on):
        "{author} has saved revision {revision} since you opened {based_on}",
        "在你打开版本 {based_on} 之后，{author} 保存了版本 {revision}";
    job_exists(group, name, id):
        "group {group} already has a job named {name} (id {id})",
        "分组 {group} 已有名为 {name} 的任务（编号 {id}）";
    no_such_revision(number, id):
        "there is no revision {number} of job {id}",
        "任务 {id} 没有版本 {number}";
    reverted(revision):
        "Reverted to revision {revision}",
        "还原到版本 {revision}";
    revision_without_script(revision):
        "revision {revision} has no script",
        "版本 {revision} 没有脚本";
    script_rolled_back(revision):
        "Rolled the script back to revision {revision}",
        "脚本回滚到版本 {revision}";
    needs_role_for_child(group, need):
        "the job starts a child in {group}, so changing it needs {need} there",
        "该任务会启动{group}的子任务，因此修改它需要那里的{need}";
    named_group(group):
        "group {group}",
        "分组 {group} ";
    another_group():
        "another group",
        "另一分组";
    job_unreadable(fault):
        "it does not run until it is saved again or reverted: {fault}",
        "重新保存或还原之前它不会运行：{fault}";
    draft_never_starts():
        "it is a copy, and nothing starts it until it is resumed",
        "它是草稿，恢复之前不会被任何方式启动";
    catch_up_is_dropped(blocking):
        "fire_all sends missed times together, so {blocking} will drop most of them; serial runs them all",
        "逐次补触发会同时发出错过的触发，因此{blocking}会丢掉其中大部分；选“新的运行排队等待”才会全部运行";
    schedule_has_ended():
        "the schedule has no further due time",
        "调度计划已没有后续的计划时间";
    calendar_skips_all():
        "its calendar skips all its coming due times",
        "它的日历跳过了今后所有的计划时间";
    timing_without_schedule():
        "a calendar, a spread and dates apply only to a schedule, and it has none",
        "日历、错峰和起止日期只对调度计划有效，而它没有调度计划";
    alarms_cannot_be_sent():
        "its alarms cannot be sent: set BELFRY_SMTP_URL and BELFRY_MAIL_FROM",
        "它的告警无法发送：请设置 BELFRY_SMTP_URL 和 BELFRY_MAIL_FROM";
    linked_twice(pair):
        "{pair} would be both in children and in after, and start twice; keep one of them",
        "{pair} 将同时出现在子任务和等待的上游任务中，会启动两次；请只保留其一";
    is_a_parent(jobs):
        "the job is a parent of {jobs}; remove it there first",
        "该任务是 {jobs} 的上游任务；请先在那里移除";
    is_a_child(jobs):
        "the job is a child of {jobs}; remove it there first",
        "该任务是 {jobs} 的子任务；请先在那里移除";
    discard_later():
        "discard_later",
        "“丢弃新的运行”";
    cover_early():
        "cover_early",
        "“终止之前的运行”";
}
