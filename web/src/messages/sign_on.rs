phrases! {
    from_directory(issuer): "From the directory ({issuer})", "来自目录（{issuer}）";
}

texts! {
    single_sign_on: "Sign in with your company account", "使用公司账号登录";
    signed_in_elsewhere: "I have signed in there; go on", "我已在那边登录，继续";
    or_with_password: "Or with a password:", "或使用密码：";
    full_stop: ".", "。";
    directory_user: "Directory", "目录用户";
    directory_account: "You sign in through your company's directory, which also keeps your password.", "你通过公司目录登录，密码也由它管理。";
    member_has_lapsed: "The directory has not lately confirmed this person. Their sessions and tokens do not work until they sign in again.", "目录最近没有确认此人。在其重新登录之前，会话和令牌都不可用。";
    mapped_rights: "Roles from their groups:", "由所属组得到的角色：";
    directory_groups: "Their groups:", "所属的组：";
    no_directory_groups: "The directory named none", "目录没有提供任何组";
    rights_by_hand_hint: "The rights below are added to those, and no sign-in changes them.", "下面的权限是在此之上另外授予的，不会因登录而改变。";
    role_mapping: "Role mapping", "角色映射";
    role_mappings: "Role mappings", "角色映射";
    role_mappings_advice: "The roles that people get for their groups in the company's directory.", "按人员在公司目录中所属的组授予角色。";
    new_role_mapping: "New role mapping", "新建角色映射";
    no_role_mappings: "There are none, so people from the directory have only the roles that you give them by hand.", "还没有映射，目录用户只拥有手动授予的角色。";
    no_directory: "This admin has no directory. One is set up with these flags:", "此调度中心还没有配置目录。可用以下参数配置：";
    directory_group: "Directory group", "目录组";
    directory_group_hint: "As the provider sends it, or an LDAP group's whole DN. A user's page lists their groups.", "与单点登录服务发来的一致，或填 LDAP 组的完整 DN。用户页面会列出其所属的组。";
    delete_role_mapping_effect: "The group's members lose these roles at once.", "该组的成员会立即失去这些角色。";
    did_role_mapping_save: "Saved a role mapping", "保存角色映射";
    did_role_mapping_delete: "Deleted a role mapping", "删除角色映射";
    token_for_program: "For a program, with limited rights", "供程序使用，权限受限";
    token_for_program_hint: "With a role, the token belongs to nobody, and may do only that in the groups or on the jobs below.", "选择角色后，令牌不属于任何人，只能对下面的分组或任务行使该角色。";
    token_role: "Role", "角色";
    token_own_rights: "My own rights", "与我的权限相同";
    role_trigger: "View and trigger", "查看并触发";
    token_groups_hint: "App names, one on each line", "应用名，每行一个";
    token_jobs_hint: "Or single jobs as group/name, one on each line", "或单个任务，写成 分组/名称，每行一个";
}
