//! The overview, the list of runs, errors, and clearing history.

phrases! {
    overview_of_jobs(count): "of {count} in all", "共 {count} 个任务";
    overview_live_note(queued, waiting): "{queued} queued, {waiting} waiting", "{queued} 个排队中，{waiting} 个等待中";
    overview_success_note(failures, runs): "{failures} of {runs} failed", "{runs} 次中失败 {failures} 次";
    overview_groups_served(served, groups): "in {served} of {groups} groups", "覆盖 {groups} 个分组中的 {served} 个";
    overview_all_failing(count): "All failing jobs ({count})", "全部失败任务（{count}）";
    overview_span(period, zone): "{period}, {zone}", "{period}，{zone}";
    errors_summary(failures, errors): "Failures: {failures} · Distinct errors: {errors}", "失败 {failures} 次 · {errors} 种错误";
    errors_only_top(count): " · The {count} most frequent are shown", " · 仅显示最常见的 {count} 种";
    errors_cut(count): "Only the newest {count} failures are counted. Choose a group or a shorter period to count all. The count starts at", "仅统计最近 {count} 次失败。选择分组或缩短时间范围可完整统计。统计起点：";
    clear_older_than(days): "Older than {days} d", "早于 {days} 天";
    clear_keep_newest(count): "All but each job's newest {count}", "每个任务仅保留最新 {count} 条";
    clear_jobs_done(done, jobs): "{done} of {jobs} jobs", "{done} / {jobs} 个任务";
    clear_days_hint(most): "From 0 to {most}. With 0, every run that has ended is deleted.", "0 到 {most}。填 0 则删除所有已结束的运行。";
    clear_keep_hint(most): "From 0 to {most}.", "0 到 {most}。";
    clear_question(runs, jobs): "Runs to delete: {runs}. Jobs affected: {jobs}.", "删除 {jobs} 个任务的 {runs} 条运行记录？";
    clear_question_at_least(runs): "Delete runs: {runs} or more? There are too many to count.", "删除至少 {runs} 条运行记录？记录过多，无法全部统计。";
    clear_scope(subject, rule): "History of: {subject}. {rule}.", "范围：{subject}。{rule}。";
}

texts! {
    // The overview
    overview_grain: "Charts", "图表";
    overview_by_hour: "By hour", "按小时";
    overview_by_day: "By day", "按天";
    overview_failing_jobs: "Failing jobs", "失败中的任务";
    overview_running: "Running", "运行中";
    overview_success_day: "Success rate, 24 hours", "成功率（24 小时）";
    overview_success_month: "Success rate, 30 days", "成功率（30 天）";
    overview_executors: "Executors online", "在线执行器";
    overview_unserved: "Jobs but no executor online:", "以下分组有任务，但没有在线执行器：";
    overview_failing_now: "Failing now", "当前失败";
    overview_by_error: "Group by error", "按错误归类";
    overview_in_a_row: "In a row", "连续失败";
    overview_failing_since: "Since", "开始失败";
    overview_none_failing: "No job is failing. A job is listed here from a failure until its next success.", "没有失败中的任务。任务失败后会列在这里，直到再次成功。";
    overview_live: "Under way, longest first", "进行中（最久的在前）";
    overview_all_live: "All live runs", "全部进行中的运行";
    overview_none_live: "Nothing is running. To try a job, choose Run now on its page.", "当前没有运行。如需试运行，请在任务页点击“立即运行”。";
    overview_next: "Next to fire", "即将触发";
    overview_none_next: "Nothing is due. Give a job a schedule, or resume a paused one.", "没有待触发的任务。请为任务设置调度，或恢复已暂停的任务。";
    overview_outcomes: "Runs by outcome", "运行结果";
    overview_failures: "Failed, timed out or lost", "失败、超时或失联";
    overview_none_ended: "No run has ended in this time. The chart fills as jobs run.", "这段时间内没有已结束的运行。任务运行后即会显示。";
    overview_lateness: "Lateness, from due to sent", "延迟（从应触发到发送）";
    overview_typical: "Typical", "典型";
    overview_worst: "Worst", "最差";
    overview_none_late: "No scheduled run was sent in this time. Give a job a schedule to measure it.", "这段时间内没有发送按计划的运行。为任务设置调度后即可统计。";
    overview_no_jobs_advice: "Once there are jobs, this page shows what is failing, running and due next.", "有任务后，这里会显示失败中、运行中和即将触发的任务。";

    // Runs
    no_runs: "No runs yet", "还没有运行记录";
    no_runs_advice: "A run appears here when a job fires. To try a job, choose Run now.", "任务触发后会显示在这里。如需试运行，请点击“立即运行”。";
    no_matching_runs: "No run matches", "没有符合条件的运行";
    runs_any_live: "Any that has not ended", "所有未结束";
    runs_any_failure: "Any failure", "所有失败";
    runs_all_causes: "All causes", "全部触发方式";
    runs_from: "From", "从";
    runs_due_from: "Due from", "计划时间从";
    runs_fired_from: "Fired from", "触发时间从";
    runs_fired: "Fired", "触发时间";
    runs_until: "Until", "至";
    runs_searched_to: "Few runs match, so this page stops early. It has searched back to", "符合条件的运行很少，本页提前结束。已查找至";
    runs_search_on: "Search further back", "继续向前查找";

    // Errors
    errors_period: "Period", "时间范围";
    errors_last_hour: "Last hour", "最近 1 小时";
    errors_last_day: "Last 24 hours", "最近 24 小时";
    errors_last_week: "Last 7 days", "最近 7 天";
    errors_last_month: "Last 30 days", "最近 30 天";
    errors_error: "Error, with ids and numbers as #", "错误（编号和数字以 # 表示）";
    errors_count: "Failures", "失败次数";
    errors_jobs: "Jobs hit", "受影响的任务";
    errors_first: "First seen", "首次出现";
    errors_last: "Last seen", "最近出现";
    errors_all: "All errors", "全部错误";
    errors_none: "No failures in this period", "这段时间内没有失败";
    errors_none_advice: "Runs that fail, time out or are lost are grouped here by their message.", "失败、超时或失联的运行会按错误信息归类显示在这里。";
    errors_look_back: "Look at the last 30 days", "查看最近 30 天";

    // Clearing
    clear_title: "Clear history", "清理运行记录";
    clear_link: "Clear history…", "清理记录…";
    clear_effect: "Deletes runs with their attempts and copied logs, in the background. Live runs, incidents and the charts' totals stay.", "在后台删除运行记录及其尝试和日志副本。未结束的运行、告警事件和图表统计会保留。";
    clear_all_groups: "All groups", "全部分组";
    clear_own_groups: "All groups that you edit", "你可编辑的全部分组";
    clear_editable_groups: "The groups that this user edits", "该用户可编辑的分组";
    clear_rule: "What to delete", "清理方式";
    clear_by_age: "By age", "按时间";
    clear_by_count: "Keep the newest", "保留最新";
    clear_days: "Delete runs that ended more than this many days ago", "删除结束超过多少天的运行";
    clear_keep: "Runs to keep of each job", "每个任务保留的条数";
    clear_warning: "This cannot be undone.", "此操作无法撤销。";
    clear_recent: "Recent clearings", "最近的清理";
    clear_none: "Nothing has been cleared. Old runs are also pruned by themselves, after the retention.", "还没有清理过。超过保留期的运行也会被自动删除。";
    clear_subject: "History of", "范围";
    clear_asked: "Ordered", "发起";
    clear_deleted: "Runs deleted", "已删除";
    clear_finished: "Finished", "已完成";
    clear_only: "Only runs that match the list's filters:", "仅限符合列表筛选条件的记录：";
    clear_drop_filters: "Drop these filters", "去掉这些筛选条件";
    clear_filtered: "filtered", "已筛选";
    clear_nothing: "No run would be deleted.", "没有会被删除的运行记录。";
}
