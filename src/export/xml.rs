//! Text inside GPX and SVG.

/// For an element or an attribute. What XML cannot hold becomes a space.
pub(super) fn escape(text: &str) -> String {
    let is_illegal = |c| matches!(c, ..' ' | '\u{fffe}' | '\u{ffff}') && !"\t\n\r".contains(c);
    // A parser would turn these two into spaces in an attribute.
    let escaped = quick_xml::escape::escape(text.replace(is_illegal, " "));
    escaped.replace('\n', "&#10;").replace('\t', "&#9;")
}
