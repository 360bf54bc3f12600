//! The brackets of well-known text, which its three dialects (WKT 1, ESRI's and WKT 2) share.

/// No real system nests deeper than about eight.
const MOST_DEPTH: usize = 16;

/// `KEYWORD["value", 2, CHILD[...]]`.
#[derive(Debug)]
pub(super) struct Node<'a> {
    keyword: &'a str,
    values: Vec<&'a str>,
    children: Vec<Node<'a>>,
}

impl<'a> Node<'a> {
    /// A node without a keyword, whose children are those of the text; or the child itself, if there is just one.
    pub(super) fn parse(text: &'a str) -> Option<Node<'a>> {
        let new = |keyword| Node { keyword, values: Vec::new(), children: Vec::new() };
        let (mut open, mut start, mut is_quoted) = (vec![new("")], 0, false);
        for (at, mark) in text.match_indices(['"', '[', '(', ']', ')', ',']) {
            is_quoted ^= mark == "\"";
            if is_quoted || mark == "\"" {
                continue;
            }
            let word = text[start..at].trim();
            start = at + 1;
            if matches!(mark, "[" | "(") {
                open.push((open.len() < MOST_DEPTH).then(|| new(word))?);
                continue;
            }
            open.last_mut()?.values.extend((!word.is_empty()).then(|| word.trim_matches('"')));
            if mark != "," {
                let closed = open.pop()?;
                open.last_mut()?.children.push(closed);
            }
        }
        let mut root = open.pop().filter(|root| open.is_empty() && !root.children.is_empty())?;
        if root.children.len() == 1 { root.children.pop() } else { Some(root) }
    }

    fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.keyword.eq_ignore_ascii_case(keyword))
    }

    /// The first node with one of these keywords: itself, or one at any depth.
    pub(super) fn find(&self, keywords: &[&str]) -> Option<&Node<'a>> {
        if self.is(keywords) { Some(self) } else { self.children.iter().find_map(|child| child.find(keywords)) }
    }

    /// Its own children with one of these keywords.
    pub(super) fn children(&self, keywords: &[&str]) -> impl Iterator<Item = &Node<'a>> {
        self.children.iter().filter(|child| child.is(keywords))
    }

    /// A value in lower case, with nothing but its letters and digits. The dialects then spell most names alike.
    pub(super) fn word(&self, index: usize) -> String {
        let letters = self.values.get(index).into_iter().flat_map(|value| value.chars());
        letters.filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
    }

    pub(super) fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    pub(super) fn epsg_code(&self) -> Option<u16> {
        self.children(&["ID", "AUTHORITY"]).find(|id| id.word(0) == "epsg")?.word(1).parse().ok()
    }

    /// The metres or radians in its unit, which may stand in its first axis.
    pub(super) fn unit(&self) -> Option<f64> {
        let own = self.children(&["UNIT", "LENGTHUNIT", "ANGLEUNIT"]).next().and_then(|unit| unit.number(1));
        own.filter(|&unit| unit > 0.0).or_else(|| self.children(&["AXIS"]).next()?.unit())
    }

    /// Its parameter with one of these names, as [`Node::word`] spells them.
    pub(super) fn parameter(&self, names: &[&str]) -> Option<&Node<'a>> {
        let holder = self.children(&["CONVERSION"]).next().unwrap_or(self);
        holder.children(&["PARAMETER"]).find(|parameter| names.contains(&parameter.word(0).as_str()))
    }
}
