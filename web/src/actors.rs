//! Who did something, where that is no person.

use crate::Messages;

impl Messages {
    /// `name` is as the API gives it. A user's name has no space or bracket, so none of these
    /// forms can be one.
    pub fn actor(&self, name: &str) -> String {
        if let Some(token) = name.strip_prefix("token ") {
            return self.actor_token(token);
        }
        let Some((user, means)) = name.strip_suffix(')').and_then(|rest| rest.split_once('('))
        else {
            return name.to_owned();
        };
        let means = match means {
            "command line" => self.actor_command_line().to_owned(),
            "shared token" => self.actor_shared_token().to_owned(),
            "unknown user" => self.actor_unknown().to_owned(),
            "XXL-JOB routes" => self.actor_xxl_job().to_owned(),
            _ => match means.strip_prefix("token of group ").filter(|_| user.is_empty()) {
                Some(group) => self.actor_group_token(group),
                None => self.actor(means),
            },
        };
        format!("{user}({means})")
    }
}

#[cfg(test)]
mod tests {
    use crate::Locale;

    #[test]
    fn each_form_is_translated_and_english_stays_as_it_is() {
        for (name, chinese) in [
            ("ann", "ann"),
            ("token deploy (old)", "令牌 deploy (old)"),
            ("ann (token deploy)", "ann (令牌 deploy)"),
            ("ann (XXL-JOB routes)", "ann (XXL-JOB 接口)"),
            ("(token of group billing)", "(分组 billing 的令牌)"),
            ("(command line)", "(命令行)"),
            ("(shared token)", "(共用令牌)"),
            ("(unknown user)", "(未知用户)"),
        ] {
            assert_eq!(Locale::English.messages().actor(name), name);
            assert_eq!(Locale::Chinese.messages().actor(name), chinese);
        }
    }
}
