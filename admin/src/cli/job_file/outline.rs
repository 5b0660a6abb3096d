//! The shape of a YAML text without its values, for finding the line of a field.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

#[derive(Debug, Default)]
pub struct Outline {
    line: u64,
    pub shape: Shape,
}

#[derive(Debug, Default)]
pub enum Shape {
    #[default]
    Empty,
    Scalar,
    List(Vec<Outline>),
    Map(Vec<(String, Outline)>),
}

impl Outline {
    /// Of the field at a path such as `jobs[3].task.name`, or else of the nearest above it.
    pub fn line_of(&self, path: &str) -> u64 {
        let mut steps = path.split(['.', '[', ']']).filter(|step| !step.is_empty());
        let mut nearest = self;
        while let Some(inner) = steps.next().and_then(|step| nearest.get(step)) {
            nearest = inner;
        }
        nearest.line
    }

    pub fn get(&self, step: &str) -> Option<&Self> {
        match &self.shape {
            Shape::List(items) => items.get(step.parse::<usize>().ok()?),
            Shape::Map(fields) => fields.iter().find(|field| field.0 == step).map(|field| &field.1),
            Shape::Empty | Shape::Scalar => None,
        }
    }

    pub fn into_items(self) -> Vec<Self> {
        if let Shape::List(items) = self.shape { items } else { Vec::new() }
    }

    pub fn take(&mut self, key: &str) -> Self {
        let Shape::Map(fields) = &mut self.shape else { return Self::default() };
        let found = fields.iter_mut().find(|field| field.0 == key);
        found.map(|field| std::mem::take(&mut field.1)).unwrap_or_default()
    }
}

impl<'de> Deserialize<'de> for Outline {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Spanned { value, referenced, .. } = Spanned::deserialize(deserializer)?;
        Ok(Self { line: referenced.line().max(1), shape: value })
    }
}

impl<'de> Deserialize<'de> for Shape {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ShapeVisitor)
    }
}

struct ShapeVisitor;

macro_rules! scalars {
    ($($method:ident($kind:ty)),+) => {
        $(fn $method<E>(self, _: $kind) -> Result<Shape, E> {
            Ok(Shape::Scalar)
        })+
    };
}

impl<'de> Visitor<'de> for ShapeVisitor {
    type Value = Shape;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value without a tag")
    }

    scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128));
    scalars!(visit_f64(f64), visit_str(&str), visit_bytes(&[u8]));

    fn visit_unit<E>(self) -> Result<Shape, E> {
        Ok(Shape::Empty)
    }

    fn visit_none<E>(self) -> Result<Shape, E> {
        Ok(Shape::Empty)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Shape, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Shape::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Shape, A::Error> {
        let mut fields = Vec::new();
        // A field that is merged in has the line of its anchor, where it can be mended.
        while let Some((key, shape)) = entries.next_entry::<Spanned<String>, Shape>()? {
            fields.push((key.value, Outline { line: key.defined.line(), shape }));
        }
        Ok(Shape::Map(fields))
    }
}
