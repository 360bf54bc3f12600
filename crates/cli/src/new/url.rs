//! Git remotes as cargo takes them. The build script uses this too.

/// [`remote_url`], or a `file://` URL as it is.
pub(crate) fn cargo_url(text: &str) -> Option<String> {
    if text.starts_with("file://") { Some(text.into()) } else { remote_url(text) }
}

/// The URL of a repository on another machine, with no credentials. There is none for a local path.
pub(crate) fn remote_url(remote: &str) -> Option<String> {
    let remote = remote.trim().split(['?', '#']).next()?;
    let (scheme, authority, path) = match remote.split_once("://") {
        Some((scheme, rest)) => rest.split_once('/').map(|(authority, path)| (scheme, authority, path))?,
        // Git's short form, `user@host:path`. One letter before the colon is a Windows drive.
        None => {
            let (authority, path) = remote.split_once(':').filter(|(host, _)| host.len() > 1 && !host.contains('/'))?;
            ("ssh", authority, path.trim_start_matches('/'))
        }
    };
    let (login, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    // Over ssh the user's name is part of the address. Over http it is often a token.
    let user = match (scheme, login.split(':').next()?) {
        ("ssh", "") | ("https" | "http" | "git", _) => String::new(),
        ("ssh", user) => format!("{user}@"),
        _ => return None,
    };
    let whole = !host.is_empty() && !path.is_empty() && !remote.contains(char::is_control);
    whole.then(|| format!("{scheme}://{user}{host}/{path}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_stripped_and_the_short_form_is_spelt_out() {
        for (remote, url) in [
            ("https://example.com/a/b.git\n", "https://example.com/a/b.git"),
            ("https://me:p@ss@example.com:8443/a/b?token=1", "https://example.com:8443/a/b"),
            ("https://token@example.com/a/b", "https://example.com/a/b"),
            ("ssh://git:secret@example.com/a/b", "ssh://git@example.com/a/b"),
            ("git@example.com:a/b.git", "ssh://git@example.com/a/b.git"),
        ] {
            assert_eq!(remote_url(remote).as_deref(), Some(url));
        }
    }

    #[test]
    fn a_local_path_is_no_remote() {
        for remote in ["", "/src/seamkit", "../a:b", r"C:\seamkit", "file:///src/seamkit", "https://", "ftp://a/b"] {
            assert_eq!(remote_url(remote), None, "{remote}");
        }
    }
}
