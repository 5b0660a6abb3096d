//! Signing in, users, tokens and the audit log.

phrases! {
    password_of(name): "The password of {name}", "{name} 的密码";
    token_named(name): "The token {name}", "令牌 {name}";
    revoke_question(name): "Revoke {name}?", "吊销 {name}？";
    with_scripts(role): "{role}, with scripts", "{role}（可编辑脚本）";
    audited_revision(number): "Revision {number}", "版本 {number}";
    actor_token(name): "token {name}", "令牌 {name}";
    actor_group_token(group): "token of group {group}", "分组 {group} 的令牌";
    audited_job(id): "Job {id}", "任务 {id}";
    user_token_count(count): "Their API tokens: {count}.", "其 API 令牌：{count} 个。";
}

texts! {
    sign_in: "Sign in", "登录";
    sign_out: "Sign out", "退出登录";
    user_name: "User name", "用户名";
    password: "Password", "密码";
    wrong_password: "Wrong user name or password.", "用户名或密码错误。";
    unsaved: "Your session had ended, so nothing was changed. Sign in, and do it again.", "会话已过期，本次操作未生效。请登录后重试。";
    throttled: "Too many attempts to sign in. Wait a minute.", "登录尝试过于频繁，请一分钟后再试。";
    lost_password: "Lost the password? On the server, run", "忘记密码？请在服务器上运行";

    // Users
    users: "Users", "用户";
    new_user: "New user", "新建用户";
    search_users: "Search by name", "按用户名搜索";
    no_matching_users: "No user matches", "没有匹配的用户";
    user_name_hint: "Letters, digits and - _ . @ +. It cannot be changed later.", "可使用文字、数字和 - _ . @ +，创建后不可修改。";
    new_user_password_hint: "Leave empty to have one generated.", "留空则自动生成。";
    rights: "Rights", "权限";
    administrator: "Administrator", "管理员";
    administrator_hint: "Administrator: may do everything, and manages groups and users", "管理员：拥有全部权限，并可管理分组和用户";
    role_none: "No access", "无权限";
    role_viewer: "Viewer", "查看者";
    role_operator: "Operator", "操作员";
    role_editor: "Editor", "编辑者";
    roles_hint: "A viewer sees jobs, runs and logs. An operator also runs, kills, pauses, and takes executors out of rotation. An editor also changes jobs and clears history. Editing scripts is as good as a shell on the group's executors, so an editor needs it granted as well.", "查看者可查看任务、运行记录和日志；操作员还可运行、终止、暂停任务及摘除执行器；编辑者还可修改任务和清理历史。编辑脚本等同于获得该分组执行器的 Shell，因此编辑者需另行授权。";
    may_edit_scripts: "May edit scripts", "可编辑脚本";
    last_sign_in: "Last sign-in", "最近登录";
    never_yet: "Never", "从未";
    reset_password: "Reset the password", "重置密码";
    reset_password_question: "Reset this user's password?", "重置此用户的密码？";
    reset_password_effect: "A new one is generated and shown to you. The user is signed out everywhere; API tokens go on working.", "将生成并显示新密码。该用户的所有会话都会退出，API 令牌不受影响。";
    delete_user_effect: "The user's sessions and API tokens end at once. The audit log keeps what the user did.", "该用户的会话和 API 令牌将立即失效，其操作记录仍保留在审计日志中。";
    password_shown_once: "It is shown only now. Pass it on, and ask the user to change it under Your account.", "密码仅显示这一次。请转交给用户，并提醒其在“我的账户”中修改。";
    done: "Done", "完成";

    // One's own account
    your_account: "Your account", "我的账户";
    change_password: "Change the password", "修改密码";
    current_password: "Current password", "当前密码";
    new_password: "New password", "新密码";
    new_password_hint: "At least 8 characters. Your other sessions end.", "至少 8 个字符。修改后其他会话将退出。";
    repeated_password: "New password again", "再次输入新密码";
    passwords_differ: "is not the same as the new password", "与新密码不一致";
    password_changed: "Your password was changed.", "密码已修改。";

    // API tokens
    api_tokens: "API tokens", "API 令牌";
    new_api_token: "New token", "新建令牌";
    token_name: "Name", "名称";
    token_name_hint: "What uses it. The audit log shows this name.", "标明用途，审计日志中会显示此名称。";
    actor_command_line: "command line", "命令行";
    actor_shared_token: "shared token", "共用令牌";
    actor_unknown: "unknown user", "未知用户";
    actor_xxl_job: "XXL-JOB routes", "XXL-JOB 接口";
    user_disabled_field: "Disabled", "已停用";
    token_from_command_line: "Command line (administrator)", "命令行（管理员）";
    token_created: "Created", "创建时间";
    token_expires: "Expires", "过期时间";
    token_lifetime: "Expires after", "有效期";
    token_never_expires: "Never", "永不过期";
    token_expired: "Expired", "已过期";
    token_used: "Last used", "最近使用";
    token_rights: "A token can do what you can do, at the time of each call.", "令牌的权限与你在每次调用时拥有的权限相同。";
    token_shown_once: "It is shown only now. Send it to /api/v1 as Authorization: Bearer.", "令牌仅显示这一次。调用 /api/v1 时请通过 Authorization: Bearer 发送。";
    no_api_tokens: "No tokens yet. Create one to call the API from a script.", "还没有令牌。创建一个即可在脚本中调用 API。";
    create_token: "Create the token", "创建令牌";
    revoke: "Revoke", "吊销";
    revoke_effect: "Whatever uses it is refused from now on.", "使用此令牌的调用将立即被拒绝。";

    // The audit log
    audit_log: "Audit", "审计";
    audit_when: "When", "时间";
    audit_who: "Who", "操作者";
    audit_what: "Action", "操作";
    audit_subject: "Subject", "对象";
    audit_detail: "Details", "详情";
    audit_any_action: "All actions", "全部操作";
    audit_any_group: "All groups", "全部分组";
    no_audit_entries: "No entry matches", "没有匹配的记录";
    did_sign_in: "Signed in", "登录";
    did_sign_in_refused: "Was refused sign-in", "登录被拒";
    did_sign_out: "Signed out", "退出登录";
    did_job_create: "Created a job", "创建任务";
    did_job_update: "Changed a job", "修改任务";
    did_job_pause: "Paused a job", "暂停任务";
    did_job_resume: "Resumed a job", "恢复任务";
    did_job_delete: "Deleted a job", "删除任务";
    did_script_edit: "Edited a script", "编辑脚本";
    did_trigger: "Started a run", "启动运行";
    did_kill: "Killed a run", "终止运行";
    did_history_clear: "Cleared history", "清理历史";
    did_group_create: "Created a group", "创建分组";
    did_group_update: "Changed a group", "修改分组";
    did_group_delete: "Deleted a group", "删除分组";
    did_group_token_change: "Changed a group's token", "更换分组令牌";
    did_executor_out: "Took an executor out", "摘除执行器";
    did_executor_in: "Put an executor back", "恢复执行器";
    did_user_create: "Created a user", "创建用户";
    did_user_update: "Changed a user's rights", "修改用户权限";
    did_user_delete: "Deleted a user", "删除用户";
    did_password_change: "Changed a password", "修改密码";
    did_token_create: "Created an API token", "创建 API 令牌";
    did_token_revoke: "Revoked an API token", "吊销 API 令牌";
    did_import: "Imported", "导入";
    did_cut_over: "Cut a group over", "切换分组";
    did_move_back: "Moved a group back", "回退分组";
    user_disabled: "Disabled", "已停用";
    user_disable: "Disable", "停用";
    user_enable: "Enable", "启用";
    user_disable_question: "Disable this user?", "停用此用户？";
    user_disable_effect: "Their sessions end and their API tokens are refused at once. Enabling them again undoes it.", "其登录会立即失效，API 令牌会被拒绝。重新启用即可恢复。";
    sign_in_disabled: "This user is disabled. An administrator can enable it.", "此用户已停用，可请管理员启用。";
}
