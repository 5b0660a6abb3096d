//! Groups, and calls to executors.

catalog! {
    no_such_group(group):
        "there is no group {group}",
        "没有分组 {group}";
    not_keeping_up():
        "it is not taking triggers fast enough",
        "它接收触发的速度跟不上";
    executor_said(executor, said):
        "{executor} said: {said}",
        "{executor} 回复：{said}";
    result_not_stored():
        "delivered its result, but the database does not have it: it was restored, or the result was unreadable and the admin's own log says why",
        "已送达结果，但数据库中没有：数据库被恢复过，或结果无法读取（原因见调度中心的日志）";
    journal_lost():
        "has no record of it: it lost its journal",
        "没有它的记录：执行器的运行记录已丢失";
    still_busy():
        "the job is still busy there",
        "该任务仍在那里运行";
    wrong_verdict_count():
        "its reply has the wrong number of verdicts",
        "回复中的结果个数不对";
    restarted_without_journal():
        "was restarted without its journal, and cannot tell whether it ran",
        "重启后丢失了运行记录，无法确定它是否运行过";
    executor_replaced():
        "it has just been replaced",
        "它刚被替换";
    no_executor(group):
        "no executor is online in group {group}",
        "分组 {group} 没有在线的执行器";
    all_out_of_rotation(group):
        "every executor in group {group} is out of rotation",
        "分组 {group} 的执行器都已摘除";
    no_handlers_announced():
        "they announce none",
        "它们没有声明任何处理器";
    handlers_announced(names):
        "they announce {names}",
        "它们声明了 {names}";
    unknown_handler(group, name, known):
        "no executor in group {group} has the handler {name}; {known}",
        "分组 {group} 没有执行器提供处理器 {name}；{known}";
    groovy_needs_java(group):
        "Groovy needs a Java executor, and group {group} has none",
        "Groovy 需要 Java 执行器，而分组 {group} 没有";
    scripts_not_allowed(group):
        "no executor in group {group} was started with --allow-scripts",
        "分组 {group} 没有执行器是带 --allow-scripts 启动的";
    not_in_group(address, group):
        "{address} is not an executor of group {group}",
        "{address} 不是分组 {group} 的执行器";
    too_many_out_of_rotation(limit):
        "{limit} addresses are already out of rotation",
        "已有 {limit} 个地址被摘除";
    same_token():
        "is the group's token already",
        "已经是该分组的令牌";
    token_overlap_under_way(count):
        "only two tokens can overlap, and executors still use the older one ({count}); give them the present token, or end that overlap first",
        "最多只能同时使用两个令牌，而仍有执行器（{count} 个）在用较旧的那个；请给它们换上当前令牌，或先结束重叠期";
    no_overlap():
        "no overlap",
        "没有重叠期";
    overlap(hours):
        "overlap of {hours} h",
        "重叠期 {hours} 小时";
    overlap_ended():
        "the overlap was ended",
        "已结束重叠期";
    group_exists(group):
        "a group named {group} already exists",
        "已有名为 {group} 的分组";
    app_name_is_fixed():
        "cannot be changed, because executors register under it",
        "不能修改，因为执行器以它注册";
    group_has_jobs(group, count):
        "{group} still has jobs ({count}); move or delete them first",
        "{group} 还有 {count} 个任务；请先移走或删除";
    groups_at_limit(limit):
        "there are already {limit} groups",
        "已有 {limit} 个分组";
    wrong_access_token():
        "the access token is wrong, or its group does not exist: create the group and use its token",
        "访问令牌有误，或它的分组不存在：请创建分组并使用它的令牌";
    created_by_registration(address):
        "by the registration of {address}",
        "由 {address} 的注册创建";
    executors_at_limit(group, limit):
        "group {group} already has {limit} executors",
        "分组 {group} 已有 {limit} 个执行器";
    results_not_stored():
        "the results are not stored yet; send them again",
        "结果尚未保存；请重新发送";
    not_connected(cause):
        "could not connect: {cause}",
        "无法连接：{cause}";
    bad_address(address, cause):
        "{address} {cause}",
        "{address} {cause}";
    address_too_long(limit):
        "an address has at most {limit} bytes",
        "地址最多 {limit} 字节";
    address_has_space():
        "contains a space or a control character",
        "含有空格或控制字符";
    address_has_login():
        "an address cannot hold a user name or a password",
        "地址不能包含用户名或密码";
    address_has_query():
        "cannot have a query or a fragment",
        "不能带查询参数或片段";
    token_is_empty():
        "a token cannot be empty",
        "令牌不能为空";
    token_too_long(limit):
        "a token has at most {limit} characters",
        "令牌最多 {limit} 个字符";
    token_not_ascii():
        "a token may hold only ASCII letters, digits and punctuation",
        "令牌只能包含 ASCII 字母、数字和标点";
    call_put_off(cause):
        "could not be called just now: {cause}",
        "暂时无法调用：{cause}";
    no_reply(cause):
        "no reply: {cause}",
        "没有回复：{cause}";
    connection_refused():
        "Connection refused",
        "连接被拒绝";
    call_timed_out():
        "operation timed out",
        "等待超时";
    http_status(status):
        "it answered HTTP {status}",
        "它返回了 HTTP {status}";
    reply_unreadable(cause):
        "its reply is unreadable: {cause}",
        "它的回复无法读取：{cause}";
    bad_app_name(name):
        "{name} must start with a letter or digit, and hold only those and - _ . :",
        "{name} 必须以字母或数字开头，且只能包含字母、数字和 - _ . :";
    not_polling():
        "it is not fetching its work",
        "它没有来领取任务";
    admin_is_stopping():
        "this admin is stopping",
        "此调度中心正在停止";
    bad_outbound_name(limit):
        "an outbound executor's name has 1 to {limit} ASCII letters, digits and punctuation marks",
        "出站执行器的名称须为 1 到 {limit} 个 ASCII 字母、数字或标点";
    outbound_needs_registration(group):
        "the group {group} lists its executors by address, and an outbound one has none. Clear that list, or use another group",
        "分组 {group} 的执行器是手动录入地址的，而出站执行器没有地址。请清空该列表，或改用其他分组";
    executor_unreachable(cause):
        "it has registered, but the admin cannot reach it at this address ({cause}). Correct --advertise, or start it with --outbound, which needs no way in",
        "它已注册，但调度中心无法通过这个地址访问它（{cause}）。请修正 --advertise，或用 --outbound 启动它，这样就不需要入站连接";
    stock_executor_unreachable(cause):
        "it has registered, but the admin cannot reach it at this address ({cause}). Correct its address, or put belfry-executor --bridge --outbound beside it, which needs no way in",
        "它已注册，但调度中心无法通过这个地址访问它（{cause}）。请修正它的地址，或在它旁边运行 belfry-executor --bridge --outbound，这样就不需要入站连接";
}
