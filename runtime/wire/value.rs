//! A Rust value of any type that a kata can use, and its bytes.
//!
//! Student code can send any bytes, so decoding never panics and never trusts a length.
//! It takes bytes by slice patterns, since the grader may link an unoptimised copy of a slice's generic methods.

/// A node of a linked list takes two levels, so this is room for 2000 nodes and the message around them.
const DEEPEST: usize = 4096;

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub enum Value {
    Bool(bool),
    Int(i128),
    Float(f64),
    Char(char),
    Text(String),
    Option(Option<Box<Value>>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// Sorted, so that equal sets compare equal.
    Set(Vec<Value>),
    /// Sorted `(key, value)` tuples.
    Map(Vec<Value>),
    Named(Box<Named>),
}

/// A struct, or a variant of an enum. The fields of a tuple struct are named "0", "1" and so on.
#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub struct Named {
    pub name: String,
    pub fields: Vec<(String, Value)>,
}

impl Named {
    pub fn take<T: super::FromValue>(&mut self, field: &str) -> Option<T> {
        let at = self.fields.iter().position(|(name, _)| name == field)?;
        T::from_value(self.fields.remove(at).1)
    }
}

impl Value {
    pub const UNIT: Value = Value::Tuple(Vec::new());

    pub fn named(name: &str, fields: Vec<(&str, Value)>) -> Value {
        let fields = fields.into_iter().map(|(field, value)| (field.to_owned(), value));
        Value::Named(Box::new(Named { name: name.to_owned(), fields: fields.collect() }))
    }

    pub fn sorted(mut items: Vec<Value>) -> Vec<Value> {
        items.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        items
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        bytes
    }

    pub fn from_bytes(mut bytes: &[u8]) -> Option<Value> {
        let value = read(&mut bytes, DEEPEST)?;
        bytes.is_empty().then_some(value)
    }

    /// The values that this program has written one after the other, however deep they are.
    #[allow(dead_code, reason = "the grader reads only what others have written")]
    pub(crate) fn all_from_own_bytes(mut bytes: &[u8]) -> Vec<Value> {
        std::iter::from_fn(|| read(&mut bytes, usize::MAX)).collect()
    }

    pub fn open_list(length: usize, out: &mut Vec<u8>) {
        write_number(b'[', length as u128, out);
    }

    pub fn write_tuple(fields: &[&dyn super::ToValue], out: &mut Vec<u8>) {
        write_number(b'(', fields.len() as u128, out);
        fields.iter().for_each(|field| field.write(out));
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        match self {
            Value::Bool(flag) => write_number(b'b', u128::from(*flag), out),
            Value::Int(n) => write_int(*n, out),
            Value::Float(x) => write_number(b'f', x.to_bits().into(), out),
            Value::Char(c) => write_number(b'c', u32::from(*c).into(), out),
            Value::Text(text) => write_text(text, out),
            Value::Option(None) => open_option(false, out),
            Value::Option(Some(inner)) => {
                open_option(true, out);
                Value::write(inner, out);
            }
            Value::List(items) => write_list(b'[', items, out),
            Value::Tuple(items) => write_list(b'(', items, out),
            Value::Set(items) => write_list(b's', items, out),
            Value::Map(items) => write_list(b'm', items, out),
            Value::Named(named) => {
                write_number(b'n', named.fields.len() as u128, out);
                write_text(&named.name, out);
                for (field, value) in &named.fields {
                    write_text(field, out);
                    value.write(out);
                }
            }
        }
    }
}

/// Every value opens with a tag and a number, seven bits to a byte.
fn write_number(tag: u8, mut number: u128, out: &mut Vec<u8>) {
    out.push(tag);
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(super) fn write_int(number: i128, out: &mut Vec<u8>) {
    write_number(if number < 0 { b'-' } else { b'+' }, number.unsigned_abs(), out);
}

/// What a `Some` holds must follow.
pub(super) fn open_option(is_some: bool, out: &mut Vec<u8>) {
    write_number(b'?', is_some.into(), out);
}

pub(super) fn write_text(text: &str, out: &mut Vec<u8>) {
    write_number(b'"', text.len() as u128, out);
    out.extend_from_slice(text.as_bytes());
}

fn write_list(tag: u8, items: &[Value], out: &mut Vec<u8>) {
    write_number(tag, items.len() as u128, out);
    for item in items {
        item.write(out);
    }
}

fn read_number(bytes: &mut &[u8]) -> Option<u128> {
    let (mut number, mut shift) = (0, 0);
    while let [byte, ref rest @ ..] = **bytes
        && shift < u128::BITS
    {
        *bytes = rest;
        number |= u128::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
        shift += 7;
    }
    None
}

fn read_list(bytes: &mut &[u8], length: u128, depth: usize) -> Option<Vec<Value>> {
    let mut items = Vec::with_capacity(length.min(64) as usize);
    while (items.len() as u128) < length {
        // Most items are small numbers, and a check reads them by the ten thousand.
        if depth > 0
            && let [b'+', small @ 0..0x80, ref rest @ ..] = **bytes
        {
            *bytes = rest;
            items.push(Value::Int(small as i128));
        } else {
            items.push(read(bytes, depth)?);
        }
    }
    Some(items)
}

fn read_text(bytes: &mut &[u8]) -> Option<String> {
    super::FromValue::from_value(read(bytes, 1)?)
}

fn read(bytes: &mut &[u8], depth: usize) -> Option<Value> {
    if depth == 0 {
        return None;
    }
    let depth = depth - 1;
    let [tag, ref rest @ ..] = **bytes else { return None };
    *bytes = rest;
    let number = read_number(bytes)?;
    Some(match tag {
        b'b' => Value::Bool(number != 0),
        b'+' => Value::Int(number.try_into().ok()?),
        b'-' => Value::Int(0i128.checked_sub_unsigned(number)?),
        b'f' => Value::Float(f64::from_bits(number.try_into().ok()?)),
        b'c' => Value::Char(char::from_u32(number.try_into().ok()?)?),
        b'"' => {
            let text = bytes.split_off(..usize::try_from(number).ok()?)?;
            Value::Text(str::from_utf8(text).ok()?.to_owned())
        }
        b'?' if number == 0 => Value::Option(None),
        b'?' => Value::Option(Some(Box::new(read(bytes, depth)?))),
        b'[' => Value::List(read_list(bytes, number, depth)?),
        b'(' => Value::Tuple(read_list(bytes, number, depth)?),
        b's' => Value::Set(read_list(bytes, number, depth)?),
        b'm' => Value::Map(read_list(bytes, number, depth)?),
        b'n' => {
            let name = read_text(bytes)?;
            let fields = (0..number).map(|_| Some((read_text(bytes)?, read(bytes, depth)?)));
            Value::Named(Box::new(Named { name, fields: fields.collect::<Option<_>>()? }))
        }
        _ => return None,
    })
}
