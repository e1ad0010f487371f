//! Walking through an XML file as a stream. Its own entities are never expanded.

use std::io::BufRead;

use quick_xml::Reader;
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use super::Source;
use super::limits::{DEEPEST_NESTING, TOO_DEEP};
use super::source::Text;
use crate::error::Result;

pub(super) enum Tag<'a> {
    Open(Element<'a>),
    /// With the text since the last tag.
    Close(&'a str),
}

pub(super) struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    pub fn attribute(&self, name: &str) -> Option<String> {
        let raw = self.0.try_get_attribute(name).ok()??.value;
        Some(unescape(&raw).map_or(raw.to_string(), Into::into))
    }
}

/// Whether `head` is the start of an XML file whose first element has one of these names.
pub(super) fn has_root(head: &str, names: &[&str]) -> bool {
    let mut reader = Reader::from_str(if head.starts_with('<') { head } else { "" });
    loop {
        match reader.read_event() {
            Ok(Event::Start(root) | Event::Empty(root)) => {
                return names.contains(&root.local_name().as_ref());
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// `visit` gets the names of the open elements, innermost last and without prefixes. Returns
/// whether the file ends early.
pub(super) fn walk(
    source: &Source,
    text: Text,
    mut visit: impl FnMut(&[&str], Tag) -> Result<()>,
) -> Result<bool> {
    let mut reader = Reader::from_reader(text.reader);
    (reader.config_mut().expand_empty_elements, reader.config_mut().allow_dangling_amp) =
        (true, true);
    let (mut raw, mut content, mut open, mut line) =
        (Vec::new(), String::new(), Vec::<String>::new(), 1);
    let mut visit = |open: &[String], tag: Tag| {
        // No format looks further up than this.
        let last = open.len().saturating_sub(4);
        let names: [&str; 4] =
            std::array::from_fn(|number| open.get(last + number).map_or("", |name| name));
        visit(&names[..open.len() - last], tag)
    };
    loop {
        line += raw.iter().filter(|&&byte| byte == b'\n').count() as u64;
        raw.clear();
        match reader.read_event_into(&mut raw) {
            Ok(Event::Start(_)) if open.len() == DEEPEST_NESTING => {
                return Err(source.fault(Some(line), TOO_DEEP));
            }
            Ok(Event::Start(element)) => {
                open.push(element.local_name().as_ref().into());
                visit(&open, Tag::Open(Element(&element)))?;
            }
            Ok(Event::End(_)) => {
                visit(&open, Tag::Close(content.trim()))?;
                open.pop();
            }
            Ok(Event::Eof) => return Ok(!open.is_empty()),
            Ok(other) => {
                append(&other, &mut content);
                continue;
            }
            Err(quick_xml::Error::Io(error)) => return Err(source.io_fault(Some(line))(error)),
            // Something is still open where the file ends.
            Err(_) if reader.get_mut().fill_buf().is_ok_and(<[u8]>::is_empty) => return Ok(true),
            Err(error) => {
                return Err(source.fault(Some(line), format!("the XML is damaged: {error}.")));
            }
        }
        content.clear();
        text.counter.reset();
    }
}

fn append(event: &Event, content: &mut String) {
    match event {
        Event::Text(text) => content.push_str(text),
        Event::CData(text) => content.push_str(text),
        Event::GeneralRef(name) => match (name.resolve_char_ref(), resolve_xml_entity(name)) {
            (Ok(Some(letter)), _) => content.push(letter),
            (_, Some(standard)) => content.push_str(standard),
            _ => content.extend(["&", name, ";"]),
        },
        _ => {}
    }
}
