phrases! {
    hold_of(target): "Held: {target}", "已挂起：{target}";
    hold_by(author): "by {author}", "操作者 {author}";
    holds_more(count): "More holds: {count}", "另有 {count} 个挂起";
    hold_draining(count): "Still under way: {count}", "仍在运行：{count} 个";
    hold_waiting(count): "Waiting for the release: {count}", "等待解除：{count} 个";
    hold_until_hint(zone): "Optional, such as 2027-01-31 04:00, in {zone}. Without an end, Belfry reminds you of it.", "可选，例如 2027-01-31 04:00，时区为 {zone}。不设结束时间时，Belfry 会定期提醒。";
    told_held(target): "Still held, with no end: {target}", "仍处于挂起状态，且没有结束时间：{target}";
}

texts! {
    holds: "Holds", "挂起";
    hold: "Hold", "挂起";
    held: "Held", "已挂起";
    hold_new: "New hold", "新建挂起";
    hold_target: "What to hold", "挂起对象";
    hold_everything: "everything", "全部任务";
    hold_change_end: "Change the end", "修改结束时间";
    hold_since: "Since", "开始时间";
    hold_until: "Until", "结束时间";
    hold_author: "Held by", "操作者";
    hold_no_end: "no end", "无结束时间";
    hold_drained: "Drained", "已排空";
    hold_drained_effect: "None of its runs is under way.", "没有正在进行的运行。";
    hold_effect: "Nothing starts until it ends. What is running goes on. Due times then follow each job's misfire policy; retries, children and triggers wait.", "结束之前不会开始任何运行，正在进行的运行不受影响。到期时间按各任务的错过触发策略处理；重试、子任务和触发会等待。";
    holds_none: "Nothing is held", "没有挂起";
    holds_advice: "Hold a job, a group or everything for a maintenance window. Unlike a pause, it also stops children, retries and triggers, and no edit or apply undoes it.", "在维护期间挂起一个任务、一个分组或全部任务。与暂停不同，它也会拦住子任务、重试和触发，而且不会被编辑或 apply 撤销。";
    hold_release: "Release and run", "解除并运行";
    hold_release_question: "Release the hold?", "解除挂起？";
    hold_release_effect: "The runs that wait start now, unless another hold stops them.", "等待中的运行会立即开始，除非还有其他挂起拦住它们。";
    hold_skip: "Release and skip", "解除并跳过";
    hold_skip_question: "Skip all that waits?", "跳过所有等待中的运行？";
    hold_skip_effect: "The runs that wait are recorded as skipped, those under way get no retry, and backfills are cancelled. You can run any of them again later.", "等待中的运行会记为已跳过，正在进行的运行不再重试，回填会被取消。之后仍可重新运行其中任何一个。";
    hold_restore_advice: "The runs below may have run before the restore. Open those that you still need and press Start anyway, then skip the rest.", "下面的运行可能在恢复之前已经运行过。请打开仍然需要的运行并点击“不再等待”，然后跳过其余的。";
    let_through_effect: "This run and its retries start although the job is held. Its children still wait.", "即使任务已挂起，这次运行及其重试也会开始。它的子任务仍会等待。";
    let_through_by: "Let through a hold by", "放行者";
    did_hold_begin: "Began a hold", "开始了挂起";
    did_hold_release: "Released a hold", "解除了挂起";
    verdict_hold: "Skipped for a hold", "因挂起跳过";
}
