phrases! {
    secret_saved(name): "The secret {name} is set.", "机密 {name} 已保存。";
    secret_replacing(name): "Replace the value of {name}", "替换 {name} 的值";
}

texts! {
    secrets: "Secrets", "机密";
    secrets_advice: "Passwords and keys for this group's jobs, which name them in their variables or params:", "供本分组任务使用的密码和密钥，在任务的环境变量或参数中这样引用：";
    no_secrets: "This group has no secrets.", "该分组还没有机密。";
    new_secret: "New secret", "新建机密";
    secret_set: "Set", "设置于";
    secret_used_by: "Used by", "使用它的任务";
    secrets_missing: "Jobs name these secrets, and fail until they are set:", "有任务引用了以下机密，设置之前这些任务都会失败：";
    secret_unreadable: "Cannot be read", "无法读取";
    secret_unused: "No job", "没有任务";
    secret_replace: "Replace", "替换";
    secret_value: "Value", "值";
    secret_value_hint: "It is never shown again. It may have several lines.", "保存后不会再显示。可以有多行。";
    secret_delete_effect: "Its value cannot be brought back.", "它的值无法恢复。";
    env: "Variables", "环境变量";
    env_summary: "Variables and secrets", "环境变量和机密";
    env_hint: "NAME=value on each line, such as PGPASSWORD=${belfry.secret.db}. Secrets are set on the group's page. Needs a Belfry executor.", "每行一个 名称=值，例如 PGPASSWORD=${belfry.secret.db}。机密在分组页面设置。需要 Belfry 执行器。";
    did_secret_create: "Created a secret", "新建机密";
    did_secret_replace: "Replaced a secret", "替换机密";
    did_secret_delete: "Deleted a secret", "删除机密";
    did_secret_use: "Gave a job secrets", "让任务使用机密";
}
