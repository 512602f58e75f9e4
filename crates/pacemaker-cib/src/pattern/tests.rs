use super::*;

fn expand(pattern: &str, name: &str) -> Option<Text> {
    Pattern::compile(pattern).unwrap().matches(name).map(|submatches| submatches.expand("%0|%1|%2%%x"))
}

#[test]
fn groups_expand_and_missing_ones_vanish() {
    assert_eq!(expand("^ip-([a-z]+)", "ip-web-1").unwrap(), "ip-web|web|%%x");
    assert_eq!(expand("^ip-", "vip-web"), None);
}

#[test]
fn the_longest_match_wins() {
    assert_eq!(expand("(db|db-main)", "db-main-1").unwrap(), "db-main|db-main|%%x");
    assert_eq!(expand("(a|ab$)", "abc").unwrap(), "a|a|%%x");
}

#[test]
fn perl_habits_mean_what_posix_says_and_are_pointed_out() {
    for (pattern, name, matched) in [(r"\d+", "1dd", "dd"), ("a+?", "aaa", "aaa"), (r"[\w]+", r"a\w", r"\w")] {
        let pattern = Pattern::compile(pattern).unwrap();
        assert_eq!(pattern.matches(name).unwrap().expand("%0"), matched);
        assert_eq!(pattern.disagreements.len(), 1);
    }
}

#[test]
fn brackets_take_classes_and_their_own_delimiters() {
    assert_eq!(expand("[][:digit:]&&-]+", "a]1&-b").unwrap(), "]1&-||%%x");
}

#[test]
fn what_glibc_refuses_is_invalid() {
    for pattern in ["*a", "(?:a)", "a{2,1}", "a{", "(a", "[a", "[z-a]", "[[:word:]]", "a\\", "^*"] {
        assert!(matches!(Pattern::compile(pattern), Err(PatternError::Invalid(_))), "{pattern}");
    }
}

#[test]
fn back_references_are_unsupported() {
    assert!(matches!(Pattern::compile(r"(a)\1"), Err(PatternError::Unsupported(_))));
}

#[test]
fn size_counts_what_is_repeated() {
    let size = |pattern: &str| Pattern::compile(pattern).map(|pattern| pattern.size);
    assert_eq!(size("x(ab){2,3}y{5,}"), Ok(1 + 12 + 5));
    assert_eq!(size(&"a".repeat(PATTERN_BYTES.most)), Ok(PATTERN_BYTES.most));
    assert_eq!(size("a{64}{64}"), Ok(PATTERN_BYTES.most));
    for pattern in ["(a{999}){999}", "a{64}{64}b", &"a".repeat(PATTERN_BYTES.most + 1)] {
        assert_eq!(size(pattern), Err(PatternError::TooLarge), "{pattern}");
    }
}

#[test]
fn groups_after_the_ninth_still_match() {
    let pattern = Pattern::compile("(a)(b)(c)(d)(e)(f)(g)(h)(i)(j|k){2}").unwrap();
    assert_eq!(pattern.matches("abcdefghijk").unwrap().expand("%9 %0"), "i abcdefghijk");
    assert_eq!(pattern.disagreements, [""; 0]);
}
