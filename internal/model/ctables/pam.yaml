# Linux-PAM. Anything but PAM_SUCCESS (0) is an error; pam_end answers null with one.
- {names: [pam_start], acquires: "*arg4", fails: nonzero, writes: [arg4], keeps: [arg3]}
- {names: [pam_start_confdir], acquires: "*arg5", fails: nonzero, writes: [arg5], keeps: [arg3]}
- {names: [pam_end], releases: arg1, fails: nonzero, on: success, accepts-null: true}
- {names: [pam_authenticate, pam_acct_mgmt, pam_setcred, pam_open_session, pam_close_session, pam_chauthtok, pam_putenv, pam_fail_delay], fails: nonzero}
- {names: [pam_set_item, pam_set_data], fails: nonzero, keeps: [arg3]}
- {names: [pam_get_item, pam_get_data, pam_get_authtok], fails: nonzero, writes: [arg3]}
- {names: [pam_get_user], fails: nonzero, writes: [arg2]}
- {names: [pam_getenv], fails: null-pointer, borrows: arg1}
- {names: [pam_getenvlist], kind: memory, acquires: result, fails: null-pointer}
- {names: [pam_syslog], format: arg3}
# Commonly called after pam_end, and it never looks at the handle.
- {names: [pam_strerror], ignores: [arg1]}
