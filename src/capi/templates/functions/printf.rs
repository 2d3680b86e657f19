//! Go's `printf`. It does not fail on a wrong verb: `%d` prints a variable's 3 as `%!d(float64=3)`.

use crate::capi::templates::failure::{Evaluated, unsupported};
use crate::capi::templates::print;
use crate::capi::templates::run::Run;
use crate::capi::templates::value::Value;
use crate::text;

#[derive(Clone, Copy)]
struct Directive<'f> {
    flags: &'f str,
    width: usize,
    precision: Option<usize>,
    verb: char,
}

pub(super) fn printf(run: &Run, mut format: &str, args: &[Value]) -> Evaluated<String> {
    let (mut out, mut next, mut is_reordered) = (String::new(), 0, false);
    while let Some((literal, mut rest)) = format.split_once('%') {
        run.spend(2)?;
        run.write(&mut out, literal)?;
        let flags = take_while(&mut rest, |c| "+- 0#".contains(c));
        let width = number(&mut rest);
        let precision = take(&mut rest, '.').then(|| number(&mut rest));
        if take(&mut rest, '[') {
            let position = number(&mut rest);
            if !take(&mut rest, ']') || !(1..=args.len()).contains(&position) {
                return unsupported("it gives printf an index that no argument has");
            }
            (next, is_reordered) = (position - 1, true);
        }
        run.allow_text(width.max(precision.unwrap_or(0)).saturating_mul(8))?;
        let verb = rest.chars().next();
        format = &rest[verb.map_or(0, char::len_utf8)..];
        match (verb, args.get(next)) {
            (None, _) => run.write(&mut out, "%!(NOVERB)")?,
            (Some('%'), _) => run.write(&mut out, "%")?,
            (Some(verb @ ('*' | '.' | '0'..='9')), _) => return lacks(&format!("%{verb}")),
            (Some(verb), None) => run.write(&mut out, &format!("%!{verb}(MISSING)"))?,
            (Some(verb), Some(argument)) => {
                Directive { flags, width, precision, verb }.write(run, &mut out, argument)?;
                next += 1;
            }
        }
    }
    run.write(&mut out, format)?;
    if !is_reordered && next < args.len() {
        for (index, extra) in args[next..].iter().enumerate() {
            run.write(&mut out, if index == 0 { "%!(EXTRA " } else { ", " })?;
            if !extra.is_nil() {
                run.write(&mut out, &format!("{}=", extra.go_type()))?;
            }
            print::write(run, &mut out, extra)?;
        }
        out.push(')');
    }
    Ok(out)
}

impl Directive<'_> {
    fn write(self, run: &Run, out: &mut String, argument: &Value) -> Evaluated<()> {
        if self.flags.contains('#') || (self.verb == 'q' && self.flags.contains('+')) {
            return lacks(&format!("%{}{}", self.flags, self.verb));
        }
        if self.verb == 'T' {
            let precision = self.precision.filter(|_| !argument.is_nil());
            return Self { verb: 's', precision, ..self }.write(run, out, &argument.go_type().into());
        }
        print::write_with(run, out, argument, &|out, scalar| run.write(out, &self.scalar(scalar)?))
    }

    fn scalar(self, value: &Value) -> Evaluated<String> {
        let cut = |text: &str| text.chars().take(self.precision.unwrap_or(usize::MAX)).collect::<String>();
        Ok(match (value, self.verb) {
            (Value::Nil, 'v') => self.padded("", "<nil>"),
            (Value::Nil, verb) => format!("%!{verb}(<nil>)"),
            (Value::Bool(value), 'v' | 't') => self.padded("", &value.to_string()),
            (Value::Text(text), 'v' | 's') => self.padded("", &cut(text)),
            (Value::Text(text), 'q') => self.padded("", &print::quoted(&cut(text))),
            (Value::Text(text), 'x' | 'X') if !self.flags.contains(' ') => {
                let bytes = text.bytes().take(self.precision.unwrap_or(usize::MAX));
                self.padded("", &self.cased(data_encoding::HEXLOWER.encode(&Vec::from_iter(bytes))))
            }
            (Value::Version(version), 'v' | 's' | 'q') => return self.scalar(&version.parsed.to_string().into()),
            (Value::Integer(number, _), 'v' | 'd' | 'x' | 'X' | 'o' | 'b') => self.integer(*number),
            (Value::Integer(number, _), 'c') => {
                let letter = u32::try_from(*number).ok().and_then(char::from_u32);
                self.padded("", &letter.unwrap_or(char::REPLACEMENT_CHARACTER).to_string())
            }
            (Value::Float(number), 'v' | 'f' | 'F' | 'e' | 'E' | 'g' | 'G') if number.is_finite() => {
                self.padded(self.sign(number.is_sign_negative()), &self.cased(self.float(number.abs())))
            }
            (Value::Float(number), _) if !number.is_finite() => return lacks("numbers that are not finite"),
            (Value::Version(_), verb)
            | (Value::Integer(..), verb @ ('q' | 'O' | 'U'))
            | (Value::Float(_), verb @ ('b' | 'x' | 'X'))
            | (Value::Text(_), verb @ ('x' | 'X')) => return lacks(&format!("%{verb} of {}", value.described())),
            (_, verb) if self.flags.contains('+') => return lacks(&format!("%+{verb} of {}", value.described())),
            (_, verb) => format!("%!{verb}({}={})", value.go_type(), Self { verb: 'v', ..self }.scalar(value)?),
        })
    }

    fn integer(self, number: i128) -> String {
        let (magnitude, least) = (number.unsigned_abs(), self.precision.unwrap_or(0));
        let digits = match self.verb {
            _ if self.precision == Some(0) && number == 0 => return " ".repeat(self.width),
            'x' => format!("{magnitude:0least$x}"),
            'X' => format!("{magnitude:0least$X}"),
            'o' => format!("{magnitude:0least$o}"),
            'b' => format!("{magnitude:0least$b}"),
            _ => format!("{magnitude:0least$}"),
        };
        // A precision takes the place of padding with zeros.
        let flags = if self.precision.is_some() && !self.flags.contains('-') { "" } else { self.flags };
        Directive { flags, ..self }.padded(self.sign(number < 0), &digits)
    }

    fn float(self, number: f64) -> String {
        match (self.verb, self.precision) {
            ('f' | 'F', precision) => format!("{number:.*}", precision.unwrap_or(6)),
            ('e' | 'E', precision) => print::with_go_exponent(&format!("{number:.*e}", precision.unwrap_or(6))),
            (_, None) => print::shortest(number),
            (_, Some(precision)) => {
                let rounded = format!("{number:.*e}", precision.max(1) - 1);
                let (digits, exponent) = print::split_exponent(&rounded);
                match usize::try_from(precision.max(1) as i32 - 1 - exponent) {
                    Ok(places) if exponent >= -4 => without_trailing_zeros(&format!("{number:.places$}")).into(),
                    _ => format!("{}e{exponent:+03}", without_trailing_zeros(digits)),
                }
            }
        }
    }

    fn sign(self, is_negative: bool) -> &'static str {
        match is_negative {
            true => "-",
            false if self.flags.contains('+') && self.verb != 'v' => "+",
            false if self.flags.contains(' ') => " ",
            false => "",
        }
    }

    fn cased(self, digits: String) -> String {
        if self.verb.is_ascii_uppercase() { digits.to_ascii_uppercase() } else { digits }
    }

    fn padded(self, sign: &str, text: &str) -> String {
        let room = self.width.saturating_sub(sign.len() + text.chars().count());
        if self.flags.contains('-') {
            [sign, text, &" ".repeat(room)].concat()
        } else if self.flags.contains('0') {
            [sign, &"0".repeat(room), text].concat()
        } else {
            [&" ".repeat(room), sign, text].concat()
        }
    }
}

fn without_trailing_zeros(digits: &str) -> &str {
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
}

fn lacks<T>(what: &str) -> Evaluated<T> {
    unsupported(format!("infragate's printf lacks {}", text::shown(what)))
}

fn take(rest: &mut &str, wanted: char) -> bool {
    rest.strip_prefix(wanted).map(|after| *rest = after).is_some()
}

fn take_while<'f>(rest: &mut &'f str, wanted: fn(char) -> bool) -> &'f str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    taken
}

fn number(rest: &mut &str) -> usize {
    let digits = take_while(rest, |c| c.is_ascii_digit());
    if digits.is_empty() { 0 } else { digits.parse().unwrap_or(usize::MAX) }
}
