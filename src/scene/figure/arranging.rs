//! Adding, moving, resizing, linking and removing the panels of a page.

use super::{Page, PanelChoice, PanelLook, Row};

/// Where a panel is to go, in the rows as they are before it leaves its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// Before the panel in this column, or after the last.
    InRow { row: usize, column: usize },
    /// Into a row of its own, above this one or under the last.
    NewRow(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

impl Row<PanelChoice> {
    fn share_evenly(&mut self) {
        let share = 1.0 / self.panels.len() as f32;
        self.panels.iter_mut().for_each(|panel| panel.look.width = share);
    }
}

impl Page {
    /// Puts the rows of `other` at the bottom. A single panel goes beside a single one of its sort.
    pub fn append(&mut self, mut other: Self) {
        let unused = self.unused_link();
        let links = other.panels_mut().filter_map(|panel| panel.look.link.as_mut());
        links.for_each(|link| *link = unused.wrapping_add(*link));
        let is_single = other.panels().count() == 1;
        let pairs_up =
            |last: &&mut Row<PanelChoice>| match (&last.panels[..], other.panels().next()) {
                ([old], Some(new)) => is_single && old.subject.is_map() == new.subject.is_map(),
                _ => false,
            };
        match self.rows.last_mut().filter(pairs_up) {
            Some(last) => {
                last.panels.append(&mut other.rows[0].panels);
                last.share_evenly();
            }
            None => self.rows.append(&mut other.rows),
        }
    }

    pub fn remove(&mut self, number: usize) {
        let Some([row, column]) = self.slot(number) else { return };
        self.rows[row].panels.remove(column);
        self.rows[row].share_evenly();
        self.rows.retain(|row| !row.panels.is_empty());
    }

    /// Returns the panel's new number.
    pub fn move_to(&mut self, number: usize, destination: Destination) -> usize {
        let Some([mut from, old_column]) = self.slot(number) else { return number };
        let panel = self.rows[from].panels.remove(old_column);
        let (row, column) = match destination {
            Destination::InRow { row, column } => {
                (row, column - usize::from(row == from && column > old_column))
            }
            Destination::NewRow(row) => {
                self.rows.insert(row, Row { height: None, panels: Vec::new() });
                from += usize::from(row <= from);
                (row, 0)
            }
        };
        self.rows[row].panels.insert(column, panel);
        if row != from {
            [row, from].into_iter().for_each(|changed| self.rows[changed].share_evenly());
        }
        let number = self.rows[..row].iter().map(|row| row.panels.len()).sum::<usize>() + column;
        self.rows.retain(|row| !row.panels.is_empty());
        number
    }

    /// One step away, if there is room. Up and down, a panel first gets a row of its own.
    pub fn step(&self, number: usize, direction: Direction) -> Option<Destination> {
        let [row, column] = self.slot(number)?;
        let columns = self.rows[row].panels.len();
        let join =
            |row: usize| Some(Destination::InRow { row, column: self.rows.get(row)?.panels.len() });
        match direction {
            Direction::Left => Some(Destination::InRow { row, column: column.checked_sub(1)? }),
            Direction::Right => {
                (column + 1 < columns).then_some(Destination::InRow { row, column: column + 2 })
            }
            Direction::Up if columns > 1 => Some(Destination::NewRow(row)),
            Direction::Down if columns > 1 => Some(Destination::NewRow(row + 1)),
            Direction::Up => join(row.checked_sub(1)?),
            Direction::Down => join(row + 1),
        }
    }

    /// Gives a panel this share of its row. The others give way, and keep the row full if it was.
    pub fn set_width(&mut self, number: usize, share: f32) {
        const LEAST: f32 = 0.08;
        let Some([row, column]) = self.slot(number) else { return };
        let panels = &mut self.rows[row].panels;
        let all: f32 = panels.iter().map(|panel| panel.look.width).sum();
        let most = (1.0 - LEAST * (panels.len() - 1) as f32).max(LEAST);
        let (share, others) = (share.clamp(LEAST, most), all - panels[column].look.width);
        let room = if all > 0.999 { 1.0 - share } else { others.min(1.0 - share) };
        for (own, PanelChoice { look, .. }) in panels.iter_mut().enumerate() {
            let width = if own == column { share } else { look.width * room / others };
            look.width = width.clamp(*Self::WIDTHS.start(), *Self::WIDTHS.end());
        }
    }

    pub fn set_height(&mut self, number: usize, share: Option<f32>) {
        let Some([row, _]) = self.slot(number) else { return };
        let (least, most) = Self::HEIGHTS.into_inner();
        self.rows[row].height = share.map(|share| share.clamp(least, most));
    }

    /// The numbers of the maps that have one area with this one, itself included.
    pub fn linked(&self, number: usize) -> Vec<usize> {
        let link = self.panels().nth(number).and_then(|panel| panel.look.link);
        let is_linked = |&(own, panel): &(usize, &PanelChoice)| {
            own == number || link.is_some() && panel.look.link == link
        };
        self.panels().enumerate().filter(is_linked).map(|(own, _)| own).collect()
    }

    /// Changes the area or the call-outs of a map, and of all that are linked to it.
    pub fn change_linked(&mut self, number: usize, change: impl FnOnce(&mut PanelLook)) {
        let linked = self.linked(number);
        let Some(PanelChoice { look, .. }) = self.panels_mut().nth(number) else { return };
        change(look);
        let changed = look.clone();
        for (_, panel) in self.panels_mut().enumerate().filter(|(own, _)| linked.contains(own)) {
            panel.look.follow(&changed);
        }
    }

    /// Gives a map the area and the call-outs of `other` from now on, or with `None` its own.
    pub fn link(&mut self, number: usize, other: Option<usize>) {
        let unused = self.unused_link();
        let model = other.and_then(|other| self.panels_mut().nth(other)).map(|other| {
            other.look.link.get_or_insert(unused);
            other.look.clone()
        });
        let Some(PanelChoice { look, .. }) = self.panels_mut().nth(number) else { return };
        look.link = None;
        model.inspect(|model| look.follow(model));
    }

    fn unused_link(&self) -> usize {
        let highest = self.panels().filter_map(|panel| panel.look.link).max();
        highest.map_or(0, |link| link.wrapping_add(1))
    }
}

impl PanelLook {
    fn follow(&mut self, model: &Self) {
        (self.link, self.area, self.picks_callouts) =
            (model.link, model.area, model.picks_callouts);
        self.callouts.clone_from(&model.callouts);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::scene::figure::{MapSubject, Subject};

    fn page(panels: usize, columns: usize) -> Page {
        let titled = |number: usize| {
            let mut panel = PanelChoice::new(Subject::Map(MapSubject::Routes), &<_>::default());
            panel.look.title = number.to_string();
            panel
        };
        Page::in_columns((0..panels).map(titled).collect(), columns)
    }

    #[test]
    fn appended_maps_are_not_linked_to_those_that_were_there() {
        let mut pair = page(2, 2);
        pair.link(1, Some(0));
        let mut both = pair.clone();
        both.append(pair);
        both.change_linked(3, |look| look.picks_callouts = true);
        assert_eq!([both.linked(1), both.linked(2)], [[0, 1], [2, 3]]);
        assert!(
            both.panels().map(|panel| panel.look.picks_callouts).eq([false, false, true, true])
        );
    }

    proptest! {
        #![proptest_config(crate::property_tests(100))]

        #[test]
        fn a_panel_that_is_moved_and_resized_is_followed_and_the_page_stays_whole(
            (panels, columns, start) in (1..9usize, 1..4usize, 0..9usize),
            steps in prop::collection::vec((0..4usize, 0.0..1.2f32), 1..12),
        ) {
            use Direction::*;
            let (mut page, mut number) = (page(panels, columns), start % panels);
            for (direction, share) in steps {
                if let Some(destination) = page.step(number, [Left, Right, Up, Down][direction]) {
                    number = page.move_to(number, destination);
                }
                page.set_width(number, share);
                let title = &page.panels().nth(number).unwrap().look.title;
                prop_assert_eq!(title, &(start % panels).to_string());
                prop_assert_eq!((page.check(), page.panels().count()), (Ok(()), panels));
            }
        }
    }
}
