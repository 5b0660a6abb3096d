//! Signing in, rights, users and tokens.

catalog! {
    need_viewer():
        "the viewer role",
        "查看者角色";
    need_operator():
        "the operator role",
        "操作员角色";
    need_editor():
        "the editor role",
        "编辑者角色";
    need_scripts():
        "the permission to edit scripts",
        "编辑脚本的权限";
    user_disabled():
        "this user is disabled; an administrator can enable it",
        "该用户已被停用；管理员可以重新启用";
    wrong_password():
        "wrong user name or password",
        "用户名或密码错误";
    no_such_user(name):
        "there is no user {name}",
        "没有用户 {name}";
    token_without_user():
        "this token belongs to no user",
        "该令牌不属于任何用户";
    not_your_password():
        "is not your password",
        "不正确";
    from_client(client):
        "from {client}",
        "来自 {client}";
        sign_in_elsewhere():
        "sign in, in another tab, and reload this one",
        "请在另一个标签页登录，然后刷新本页";
    session_ended():
        "the session has ended; sign in again",
        "会话已结束；请重新登录";
    needs_role(need, group):
        "this needs {need} in group {group}",
        "此操作需要分组 {group} 的{need}";
    needs_administrator():
        "this needs an administrator",
        "此操作需要管理员";
    password_too_short(limit):
        "must have at least {limit} characters",
        "至少要有 {limit} 个字符";
    hashing_failed(error):
        "cannot hash a password: {error}",
        "无法计算密码的散列：{error}";
    tokens_at_limit(limit):
        "you already have {limit} tokens; revoke one first",
        "你已有 {limit} 个令牌；请先吊销一个";
    never_expires():
        "does not expire",
        "永不过期";
    expires_in(days):
        "expires in {days} d",
        "{days} 天后过期";
    token_outlasts_maker():
        "a token cannot make one that outlasts itself",
        "令牌不能创建比自己更晚过期的令牌";
    token_revoked():
        "the token has been revoked",
        "该令牌已被吊销";
    no_such_token(id):
        "there is no token {id}",
        "没有令牌 {id}";
    of_user(user):
        "of {user}",
        "属于 {user}";
    token_invalid():
        "the API token is not valid",
        "API 令牌无效";
    token_expired():
        "the API token has expired",
        "API 令牌已过期";
    token_user_disabled():
        "the API token's user is disabled",
        "API 令牌所属的用户已被停用";
    user_exists(name):
        "a user named {name} already exists",
        "已有名为 {name} 的用户";
    users_at_limit(limit):
        "there are already {limit} users",
        "已有 {limit} 个用户";
    bad_user_name():
        "may hold only letters, digits and - _ . @ +",
        "只能包含字母、数字和 - _ . @ +";
    last_administrator():
        "this is the last administrator with a local password; make another user one first",
        "这是最后一位使用本地密码的管理员；请先把另一位用户设为管理员";
    scripts_need_editor(group):
        "only an editor can edit scripts in {group}",
        "只有编辑者才能编辑 {group} 的脚本";
    editor_with_scripts():
        "editor with scripts",
        "编辑者（含脚本）";
    role_none():
        "none",
        "无权限";
    role_viewer():
        "viewer",
        "查看者";
    role_operator():
        "operator",
        "操作员";
    role_editor():
        "editor",
        "编辑者";
    silence_ended():
        "ended",
        "已结束";
    granted_twice(group):
        "there are two for group {group}",
        "分组 {group} 出现了两次";
}
