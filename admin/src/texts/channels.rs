//! Alarm channels, and why a message did not arrive.

catalog! {
    service_busy():
        "it is busy",
        "服务繁忙";
    quota_used_up():
        "the organisation's quota of webhook calls is used up",
        "组织的 Webhook 调用额度已用完";
    check_robot_security():
        "check the robot's signing secret, keywords and allowed addresses, and this clock",
        "请检查机器人的加签密钥、关键词、IP 白名单，以及本机时钟";
    copy_robot_url():
        "copy the robot's URL again",
        "请重新复制机器人的地址";
    robot_off():
        "the robot or its group is off or gone",
        "机器人或它所在的群已停用或不存在";
    content_filtered():
        "its content filter refused this message",
        "它的内容过滤拒绝了这条消息";
    message_too_large():
        "this message is too large",
        "这条消息太大";
    receiver():
        "the receiver",
        "接收方";
    service_error(service, code):
        "{service} answered error {code}",
        "{service}返回错误 {code}";
    unexpected_reply():
        "that is not its reply to a message; check the URL",
        "这不是它对消息的正常回复；请检查地址";
    redirect_refused():
        "redirects are not followed; enter the final URL",
        "不会跟随重定向；请填写最终地址";
    check_url_and_secret():
        "check the URL, the secret and who may post",
        "请检查地址、密钥和发送权限";
    check_url():
        "check the URL",
        "请检查地址";
    check_proxy_login():
        "check the proxy's user name and password",
        "请检查代理的用户名和密码";
    too_many_messages():
        "it is getting too many messages",
        "它收到的消息过多";
    service_status(service, status):
        "{service} answered HTTP {status}",
        "{service}返回 HTTP {status}";
    message_not_accepted():
        "it cannot take this message",
        "它无法接收这条消息";
    bot_gone():
        "the bot is gone or its URL is wrong; copy the URL again",
        "机器人已不存在或地址有误；请重新复制地址";
    check_bot_secret():
        "check the bot's signing secret, and this clock",
        "请检查机器人的签名密钥和本机时钟";
    address_not_allowed():
        "add this admin's address to the bot's allowed addresses",
        "请把本调度中心的地址加入机器人的 IP 白名单";
    keyword_missing():
        "the message has none of the bot's keywords; use signing instead",
        "消息不含机器人的任何关键词；请改用签名校验";
    bad_sender(address, error):
        "{address} is not a mail address: {error}",
        "{address} 不是邮件地址：{error}";
    mail_server_timeout(seconds):
        "the mail server did not answer in {seconds} s: check that it is up, and that the URL says smtps:// if the port expects TLS",
        "邮件服务器在 {seconds} 秒内没有响应：请确认它在运行；若该端口要求 TLS，地址应写 smtps://";
    mail_is_not_http():
        "mail is not sent over HTTP",
        "邮件不通过 HTTP 发送";
    bad_channel_url():
        "the URL must look like https://host/path",
        "地址应形如 https://host/path";
    request_not_made(said):
        "the request could not be made: check the URL ({said})",
        "无法发出请求：请检查地址（{said}）";
    receiver_not_trusted(said):
        "the receiver's certificate is not trusted: renew it, or name its CA in --tls-ca ({said})",
        "接收方的证书不受信任：请更新证书，或用 --tls-ca 指定其 CA（{said}）";
    receiver_unreachable(said):
        "could not connect: check the host, firewall and proxy ({said})",
        "无法连接：请检查主机、防火墙和代理（{said}）";
    receiver_timeout(seconds):
        "the receiver did not answer in {seconds} s",
        "接收方在 {seconds} 秒内没有响应";
    connection_broke(said):
        "the connection broke before the reply ({said})",
        "收到回复前连接已断开（{said}）";
    webhook_gone():
        "the webhook is gone or its URL is wrong; create a new one",
        "Webhook 已不存在或地址有误；请新建一个";
    slack_channel_gone():
        "create a webhook for a channel in use",
        "请为仍在使用的频道创建 Webhook";
    slack_posting_denied():
        "ask the workspace's owner to let the webhook post",
        "请让工作区所有者允许该 Webhook 发消息";
    secret_too_few_bytes(limit, prefix):
        "must have {limit} or more bytes in base64 after {prefix}",
        "{prefix} 之后应有至少 {limit} 字节的 base64";
    secret_too_short(limit):
        "must have {limit} or more characters",
        "至少要有 {limit} 个字符";
    bad_secret(cause):
        "the secret {cause}",
        "密钥{cause}";
    robot_gone():
        "the robot is gone or its URL is wrong; copy the URL again",
        "机器人已不存在或地址有误；请重新复制地址";
    bad_smtp_url():
        "must look like smtp://host:25, smtp://user:password@host:587?tls=required or smtps://user:password@host, with any / ? # or % in the login percent-encoded",
        "应形如 smtp://host:25、smtp://user:password@host:587?tls=required 或 smtps://user:password@host，登录信息中的 / ? # % 需做百分号编码";
    smtp_login_incomplete():
        "needs both a user name and a password",
        "用户名和密码需同时给出";
    tls_unusable(error):
        "cannot use TLS: {error}",
        "无法使用 TLS：{error}";
    smtp_login_failed():
        "could not log in to the mail server: check the login",
        "无法登录邮件服务器：请检查登录信息";
        bad_recipient(address):
        "{address} is not a mail address",
        "{address} 不是邮件地址";
    mail_not_written(cause):
        "the mail could not be written: {cause}",
        "无法生成邮件：{cause}";
    mail_refused():
        "the mail server did not take the mail",
        "邮件服务器没有接收这封邮件";
    mail_server_unreachable():
        "could not connect to the mail server: check its host, port and TLS",
        "无法连接邮件服务器：请检查主机、端口和 TLS";
    starttls_failed():
        "STARTTLS with the mail server failed",
        "与邮件服务器的 STARTTLS 失败";
    starttls_not_offered():
        "the mail server does not offer STARTTLS, so nothing was sent: use a port that does, or smtps://, or allow plain text with ?tls=none",
        "邮件服务器不提供 STARTTLS，因此没有发送：请换用支持它的端口或 smtps://，或用 ?tls=none 允许明文";
    mail_server_not_trusted(said):
        "the mail server's certificate is not trusted: renew it, or name its CA in --tls-ca ({said})",
        "邮件服务器的证书不受信任：请更新证书，或用 --tls-ca 指定其 CA（{said}）";
    no_mail_server():
        "no mail server is configured; set BELFRY_SMTP_URL and BELFRY_MAIL_FROM",
        "没有配置邮件服务器；请设置 BELFRY_SMTP_URL 和 BELFRY_MAIL_FROM";
    only_link_sent(cause):
        "only a link was sent, as {cause}",
        "只发送了链接，因为{cause}";
    channel_type_is_fixed():
        "cannot be changed; create another channel",
        "不能修改；请另建一个渠道";
    unused_by_channel(kind):
        "is not used by a {kind} channel",
        "{kind}渠道不使用此项";
    required_by_channel(kind):
        "is required for a {kind} channel",
        "{kind}渠道必须填写此项";
    contains_space():
        "contains a space",
        "含有空格";
    not_http():
        "must start with https:// or http://",
        "必须以 https:// 或 http:// 开头";
    url_has_bad_port():
        "is not a URL: invalid port number",
        "不是有效的网址：端口号无效";
    url_has_no_host():
        "is not a URL: it has no host",
        "不是有效的网址：缺少主机名";
    url_has_bad_host():
        "is not a URL: its host is not a valid name or address",
        "不是有效的网址：主机名或 IP 地址无效";
    channel_exists(name):
        "a channel named {name} already exists",
        "已有名为 {name} 的渠道";
    channels_at_limit(limit):
        "there are already {limit} channels",
        "已有 {limit} 个渠道";
    channel_rate_spent():
        "has had all the messages that a minute allows; wait a minute",
        "这一分钟的消息额度已用完；请等一分钟";
    secret_changed(field):
        "{field}: changed",
        "{field}：已修改";
    no_such_channel(id):
        "there is no channel {id}",
        "没有渠道 {id}";
    channel_mail():
        "mail",
        "邮件";
    channel_dingtalk():
        "DingTalk",
        "钉钉";
    channel_wecom():
        "WeCom",
        "企业微信";
    channel_lark():
        "Lark",
        "飞书";
    channel_created_meanwhile():
        "a channel was created meanwhile; try again",
        "期间有人新建了渠道，请重试";
}
