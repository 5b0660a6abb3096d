//! Alarm channels, and the record of their deliveries.

phrases! {
    channel_secret_of(name): "The signing secret of {name}", "{name} 的签名密钥";
    channel_waiting(count): "Messages waiting: {count}", "待发送的消息：{count} 条";
    channel_kept_url(host): "Leave empty to keep the stored one, at {host}.", "留空则保留已保存的地址（{host}）。";
    channel_delete_count(groups, waiting): "Groups that it serves: {groups}. Messages that wait: {waiting}.", "使用它的分组：{groups}。待发消息：{waiting} 条。";
}

texts! {
    channels: "Channels", "告警渠道";
    channel_new: "New channel", "新建渠道";
    channel_edit: "Edit channel", "编辑渠道";
    channels_none: "No channels yet", "还没有告警渠道";
    channels_advice: "A channel is a chat, a webhook or a list of mail addresses that gets the alarms of some groups, or of all.", "渠道可以是群聊、Webhook 或一组邮箱，用于接收部分或全部分组的告警。";
    channel_mail: "Mail", "邮件";
    channel_webhook: "Webhook", "Webhook";
    channel_slack: "Slack", "Slack";
    channel_dingtalk: "DingTalk", "钉钉";
    channel_wecom: "WeCom", "企业微信";
    channel_lark: "Lark / Feishu", "飞书 / Lark";
    channel_url: "URL", "Webhook 地址";
    channel_url_hint: "As the service gives it. It is never shown again.", "填写服务提供的完整地址。保存后不再显示。";
    channel_secret: "Signing secret", "签名密钥";
    channel_secret_hint: "If the bot checks signatures. It is never shown again.", "机器人开启了签名校验时填写。保存后不再显示。";
    channel_secret_kept: "Leave empty to keep the stored one.", "留空则保留已保存的密钥。";
    channel_secret_remove: "Remove the stored secret", "移除已保存的密钥";
    channel_secret_renew: "Generate a new secret", "重新生成密钥";
    channel_secret_once: "Give it to the receiver, to check signatures with. It is not shown again.", "请将其配置到接收方用于校验签名。此后不再显示。";
    channel_signed: "Signed", "已签名";
    channel_emails: "Mail addresses", "邮箱地址";
    channel_to: "To", "发送至";
    channel_default_language: "The admin's setting", "跟随调度中心的设置";
    channel_all_groups: "It gets the alarms of all groups", "接收所有分组的告警";
    channel_unused: "No group uses it. Choose it in a group's editor.", "尚无分组使用。请在分组的编辑页中勾选。";
    channel_group_hint: "Its jobs' alarms go to these, and to every channel for all groups.", "此分组任务的告警会发送到勾选的渠道，以及所有面向全部分组的渠道。";
    channel_alarms_go_to: "Alarms go to", "告警发送至";
    channel_test: "Send a test", "发送测试消息";
    channel_test_sent: "The test was accepted. Check that it has arrived.", "测试消息已被接收，请确认是否送达。";
    channel_delete_effect: "Its groups no longer use it, and messages that wait for it are dropped.", "各分组将不再使用此渠道，尚未发出的消息会被丢弃。";
    channel_fine: "No known fault", "未发现故障";
    channel_broken: "Broken", "故障";
    channel_broken_since: "Broken since", "故障开始于";
    channel_next_try: "Next try", "下次尝试";
    channels_broken: "Alarms do not reach everyone.", "部分告警无法送达。";

    deliveries: "Deliveries", "发送记录";
    deliveries_none: "Nothing has been sent yet.", "尚未发送任何消息。";
    delivery_message: "Message", "消息";
    delivery_tries: "Tries", "尝试次数";
    delivery_channel_gone: "A deleted channel", "已删除的渠道";
    delivery_waiting: "Waiting", "待发送";
    delivery_sent: "Sent", "已发送";
    delivery_digested: "Sent in a digest", "已合并发送";
    delivery_superseded: "Replaced by a later one", "已被后续消息取代";
    delivery_dropped: "Not sent", "未发送";

    did_channel_create: "Created a channel", "创建告警渠道";
    did_channel_update: "Changed a channel", "修改告警渠道";
    did_channel_delete: "Deleted a channel", "删除告警渠道";
}
