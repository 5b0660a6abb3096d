//! What many pages say: the frame, times, and problems.

phrases! {
    ago(length): "{length} ago", "{length}前";
    in_time(length): "in {length}", "{length}后";
    and_more(count): "and {count} more", "另有 {count} 个";
    delete_question(name): "Delete {name}?", "删除 {name}？";
    clash_advice(count): "Fields that you both changed: {count}. Each keeps your input and shows theirs, which saving overwrites. Their other changes are in the form.", "双方都改过的字段有 {count} 个。这些字段保留了你的输入并显示对方的值，保存将覆盖对方的值。对方的其他更改已并入表单。";
}

texts! {
    // The frame
    jobs: "Jobs", "任务";
    runs: "Runs", "运行记录";
    groups: "Groups", "分组";
    nav_overview: "Overview", "概览";
    nav_errors: "Errors", "错误";
    skip_to_content: "Skip to content", "跳到正文";
    preferences: "Preferences", "偏好设置";
    language: "Language", "语言";
    theme: "Theme", "主题";
    theme_system: "System", "跟随系统";
    theme_light: "Light", "浅色";
    theme_dark: "Dark", "深色";
    stale: "This page cannot be updated, so it may be out of date. Trying again…", "页面无法更新，内容可能已过时。正在重试…";
    save: "Save", "保存";
    cancel: "Cancel", "取消";
    edit: "Edit", "编辑";
    delete: "Delete", "删除";
    actions: "Actions", "操作";
    filter: "Filter", "筛选";
    clear_filters: "Clear the filters", "清除筛选";
    first_page: "First page", "第一页";
    next_page: "Next page", "下一页";
    refused: "Nothing was changed.", "未做任何更改。";
    stored_value: "Now stored:", "当前保存的值：";
    not_a_number: "must be a whole number such as 600, in the digits 0 to 9, with no unit, and not huge", "必须是整数（如 600），只用半角数字，不带单位，且不能过大";
    trouble: "This admin is not working:", "此调度中心工作异常：";

    // Time
    now: "now", "现在";
    unit_millisecond: "ms", "毫秒";
    unit_second: "s", "秒";
    unit_minute: "min", "分钟";
    unit_hour: "h", "小时";
    unit_day: "d", "天";
    monday: "Mon", "周一";
    tuesday: "Tue", "周二";
    wednesday: "Wed", "周三";
    thursday: "Thu", "周四";
    friday: "Fri", "周五";
    saturday: "Sat", "周六";
    sunday: "Sun", "周日";

    // Problems
    not_found: "There is nothing here", "页面不存在";
    not_found_advice: "The link may be wrong, or what it led to was deleted.", "链接可能有误，或其指向的内容已被删除。";
    forged: "That request was refused", "请求被拒绝";
    forged_advice: "It came from another site, or from a page older than your session. Go back, reload the page and try again.", "请求来自其他网站，或来自本次登录之前打开的页面。请返回并刷新页面后重试。";
    forbidden: "You may not do that", "你没有此权限";
    forbidden_advice: "Nothing was changed. An administrator can give you the right.", "未做任何更改。可请管理员为你授权。";
    not_done: "That could not be done", "无法完成此操作";
    not_done_advice: "Nothing was changed. Go back to correct it.", "未做任何更改。请返回修改。";
    broken: "Something went wrong", "出错了";
    broken_advice: "Try again in a moment. If it lasts, look at the admin's log.", "请稍后重试。若问题持续，请查看调度中心的日志。";
    go_to_jobs: "Go to the jobs", "前往任务列表";
    page_is_empty: "Nothing is left on this page", "此页已没有内容";
    page_is_empty_advice: "The list has become shorter. What remains is on earlier pages.", "列表变短了，其余内容在前面的页中。";
    time_zone: "Show times in", "显示时间所用的时区";
    apply: "Apply", "应用";

    // Forms
    what_you_typed: "What you typed", "你填写的内容";
    unsaved_but_kept: "Your session had ended, so nothing was changed. What you typed is kept, except passwords and secrets: sign in to send it again.", "登录已失效，未做任何更改。你填写的内容已保留（密码和机密除外），登录后可再次提交。";
    not_sent_yet: "Your form has not been saved yet", "你的表单尚未保存";
    not_sent_yet_advice: "It was opened in a session that has since ended. Nothing is changed until you send it again.", "打开表单时的登录已失效。再次提交之前不会做任何更改。";
    sent_before: "This form was sent before", "此表单已提交过";
    sent_in_ended_session: "That was in a session that has since ended, so its answer is not shown again. It has not been carried out a second time.", "当时的登录已失效，因此不再显示其结果。此次没有重复执行。";
    sent_before_advice: "It is still being carried out, or it was cut off, so it may have taken effect. Look in another tab before you send it again.", "上次提交仍在处理或已中断，可能已经生效。再次提交前，请在其他标签页中确认。";
    send_again: "Send it again", "再次提交";
    changed_meanwhile: "someone else has saved this since you opened it", "在你打开之后，其他人保存过更改";
    taken_over: "This now has the other person's change.", "此处已包含对方的更改。";
    merged_advice: "Their changes are now in the form beside yours, and saving keeps both.", "对方的更改已并入表单，保存后双方的更改都会保留。";
    save_overwriting: "Save, and overwrite theirs", "保存并覆盖对方的更改";
}
