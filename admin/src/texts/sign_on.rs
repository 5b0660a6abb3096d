//! Signing in through a directory, role mappings, and programs' tokens.

catalog! {
    no_role(name, contact):
        "the directory knows you, but you have no role in Belfry. Ask {contact} for one; your name here is {name}",
        "你已通过目录认证，但在 Belfry 中没有任何角色（你在这里的用户名是 {name}）。如需开通，请联系：{contact}";
    has_no_role():
        "has no role",
        "没有任何角色";
    one_of_administrators(names):
        "an administrator ({names})",
        "管理员（{names}）";
    from_directory(issuer):
        "from the directory {issuer}",
        "来自目录 {issuer}";
    directory_said_no():
        "the directory no longer vouches for this person; their sessions and tokens have stopped",
        "目录不再认可此人；其会话和令牌已停止";
    not_confirmed():
        "the directory has not lately confirmed the token's owner; they must sign in to the console again",
        "目录最近没有确认该令牌的所有者；请其重新登录控制台";
    has_no_role_left():
        "the token's owner no longer has a role",
        "该令牌的所有者已没有任何角色";
    too_many_directory_groups():
        "the directory has too many groups for this person to tell them; have it send only those assigned to Belfry",
        "此人所属的目录组太多，目录无法全部提供；请让它只发送分配给 Belfry 的组";
    password_is_the_directorys():
        "this user signs in through the directory, and has no password here",
        "该用户通过目录登录，在这里没有密码";
    ldap_unreachable():
        "this is no local user's name and password, and the directory cannot be asked. The admin's log says why",
        "这不是本地用户的用户名和密码，而目录目前无法访问。原因见调度中心的日志";
    oidc_is_off():
        "single sign-on is not set up; see --oidc-issuer",
        "尚未配置单点登录；参见 --oidc-issuer";
    provider_unreachable():
        "the sign-on provider cannot be reached; the admin's log says why. Local users can still sign in",
        "无法连接单点登录服务；原因见调度中心的日志。本地用户仍可登录";
    provider_reply_unreadable(path):
        "the sign-on provider's reply at {path} is not what OpenID Connect prescribes",
        "单点登录服务在 {path} 的回复不符合 OpenID Connect 规范";
    provider_refused(said):
        "the sign-on provider refused: {said}",
        "单点登录服务拒绝了请求：{said}";
    provider_needs_https(url):
        "{url} must start with https://, unless it is on this host's loopback",
        "{url} 必须以 https:// 开头，除非它在本机的回环地址上";
    issuer_differs(issuer):
        "the sign-on provider calls itself {issuer}; give that as --oidc-issuer",
        "单点登录服务自称 {issuer}；请把它设为 --oidc-issuer";
    sign_on_not_begun():
        "this sign-in was not begun in this browser, was finished already, or took over ten minutes. Please try again",
        "这次登录不是在此浏览器中发起的、已经完成，或耗时超过十分钟。请重试";
    no_id_token():
        "the sign-on provider sent no ID token",
        "单点登录服务没有发来 ID 令牌";
    id_token_forged():
        "the ID token is not signed with one of the provider's public keys",
        "ID 令牌的签名与单点登录服务的公钥都不匹配";
    id_token_of_another_issuer():
        "the ID token is from another issuer, or is not about this person",
        "ID 令牌来自别的签发者，或不属于此人";
    id_token_for_another_client():
        "the ID token is meant for another application",
        "ID 令牌是发给别的应用的";
    id_token_expired():
        "the ID token has expired or is not yet valid; compare the clocks of the admin and the provider",
        "ID 令牌已过期或尚未生效；请核对调度中心和单点登录服务的时钟";
    id_token_replayed():
        "the ID token belongs to another sign-in",
        "ID 令牌属于另一次登录";
    mapping_exists(group):
        "{group} has a mapping already; change that one",
        "{group} 已有角色映射；请修改那一条";
    mapping_gives_nothing():
        "must give at least one role",
        "至少要授予一个角色";
    no_such_mapping(id):
        "there is no role mapping {id}",
        "没有角色映射 {id}";
    role_trigger():
        "trigger",
        "查看并触发";
    scope_needs_groups_or_jobs():
        "a program's token needs the groups that it is for, or else the jobs",
        "程序令牌需要指定分组或任务，二者选其一";
    editor_needs_groups():
        "an editor's token is for whole groups, not for single jobs",
        "编辑者令牌只能用于整个分组，不能用于单个任务";
    only_editor_has_scripts():
        "is only for the role editor",
        "只适用于编辑者角色";
    scope_has_unknown_job(path):
        "there is no job {path}; write it as group/name",
        "没有任务 {path}；请写成 分组/名称";
    program_has_no_tokens():
        "a program's token cannot see or make tokens",
        "程序令牌不能查看或创建令牌";
}
