//! What the server's replies, events and notices do to a screen.

mod analysis;
mod games;
mod notices;
mod replies;

use games::take_events;
use notices::take_notice;
use replies::{
    ask_for_password_again, open, print_reply, show_reply, take_answer, take_part, wording,
};

use crate::domain::game::Millis;
use crate::protocol::{Message, Reply};
use crate::screen::model::{Model, Purpose};

pub fn receive(model: &mut Model, message: Message, now: Millis) {
    match &message {
        // This first one answers no line of the screen's, though some may have been typed ahead.
        Message::Reply(Reply::Screen(start), _) if !std::mem::replace(&mut model.is_open, true) => {
            open(model, start);
        }
        Message::Reply(reply, viewer) => match (model.requests.answered(), reply) {
            (_, Reply::Screen(start)) => open(model, start),
            (Some(Purpose::User(asked)), _) => {
                if !show_reply(model, reply, *viewer, asked.as_deref(), now) {
                    model.printer.print(&message);
                    print_reply(model, reply);
                }
                ask_for_password_again(model, reply);
            }
            (Some(purpose), _) => take_answer(model, purpose, reply, *viewer, now),
            (None, _) => model.farewell = wording(model, &message),
        },
        Message::Part(part) => take_part(model, part, &message),
        Message::News(update, viewer) => {
            // Behind a slow reader, news can be old.
            let at = update.events.last().map_or(now, |event| event.at.min(now));
            take_events(model, update, *viewer, at, now);
        }
        Message::Notice(notice, _) => {
            let text = wording(model, &message);
            take_notice(model, notice, text, now);
        }
    }
}
