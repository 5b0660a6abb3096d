//! Refusals that only programs meet.

catalog! {
    conflicts_with_job():
        "cannot be given with job",
        "不能与 job 同时给出";
    days_or_keep():
        "give either this or keep",
        "请只给出此项或 keep 之一";
    token_missing():
        "send `Authorization: Bearer TOKEN`; `belfry token create NAME` makes a token",
        "请发送 `Authorization: Bearer TOKEN`；可用 `belfry token create NAME` 创建令牌";
    not_utf8():
        "is not UTF-8",
        "不是 UTF-8";
    bad_path():
        "the path does not name an object; an id is a whole number",
        "路径没有指向任何对象；编号应为整数";
    body_unreadable(limit):
        "cannot read the body, whose limit is {limit} MiB",
        "无法读取请求体，其上限为 {limit} MiB";
    body_not_utf8(error):
        "the body is not UTF-8: {error}",
        "请求体不是 UTF-8：{error}";
    body_too_large(cause):
        "the body {cause}",
        "请求体过大：{cause}";
    body_not_json(error):
        "the body is not a JSON object: {error}",
        "请求体不是 JSON 对象：{error}";
    wrong_method():
        "this route does not take that method",
        "此路由不接受该方法";
    no_such_route():
        "there is no such route",
        "没有这个路由";
    unknown_parameter():
        "is not a parameter of this route",
        "不是此路由的参数";
    control_character():
        "has a control character",
        "含有控制字符";
    given_twice():
        "is given more than once",
        "给出了不止一次";
    cannot_be_changed():
        "cannot be changed",
        "不能修改";
    password_has_own_route(id):
        "is reset by POST /users/{id}/password",
        "请通过 POST /users/{id}/password 重置";
    too_many_rows(rows, limit):
        "{rows} rows are more than the {limit} of one reply; ask page by page",
        "{rows} 行超过了单次回复的上限 {limit}；请分页获取";
    not_logged_in():
        "not logged in, or the session has ended; post userName and password to /login or /auth/doLogin",
        "未登录，或会话已结束；请向 /login 或 /auth/doLogin 提交 userName 和 password";
    job_api_is_off(group):
        "group {group} does not let its token use the job API; use an API token, or turn on job_api for the group",
        "分组 {group} 不允许用它的令牌调用任务 API；请使用 API 令牌，或为该分组开启 job_api";
    bad_job_api_token():
        "XXL-JOB-ACCESS-TOKEN must be the token of the group in XXL-JOB-APPNAME, or an API token",
        "XXL-JOB-ACCESS-TOKEN 必须是 XXL-JOB-APPNAME 所指分组的令牌，或 API 令牌";
    not_an_executor():
        "must be EXECUTOR",
        "必须是 EXECUTOR";
}
