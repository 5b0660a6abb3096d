phrases! {
    logs_line(number): "line {number}", "第 {number} 行";
    logs_searching(time): "Searching, back to {time}…", "正在搜索，已查到 {time}…";
    logs_all_found(count): "The search is over. Lines found: {count}.", "搜索完毕，共找到 {count} 行。";
}

texts! {
    nav_logs: "Logs", "日志";
    logs_sought: "Text to find", "要查找的文本";
    logs_job: "Job, as group/name", "任务（分组/名称）";
    logs_from: "Sent from", "发送时间从";
    logs_search: "Search", "搜索";
    logs_advice: "Find the runs whose logs hold a text, such as an order's number. Letter case does not matter.", "查找日志中包含某段文本（例如订单号）的运行，不区分大小写。";
    logs_none: "No line holds that text.", "没有哪一行包含这段文本。";
    logs_run_is_gone: "The run was deleted; download its log", "该运行已被删除，可下载它的日志";
    search_logs: "Search logs", "搜索日志";
}
