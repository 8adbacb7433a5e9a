//! Functions and their statements.

use std::collections::HashMap;

use naga::valid::FunctionInfo;
use naga::{Block, Expression, Function, Handle, LocalVariable, Statement};

use super::Printer;

/// A function that is being printed.
pub struct Body<'a> {
    pub printer: Printer<'a>,
    pub function: &'a Function,
    pub info: &'a FunctionInfo,
    pub arguments: Vec<String>,
    pub locals: HashMap<Handle<LocalVariable>, String>,
    /// The values that are in variables: each `let`, and the result of each call. The rest are written in place.
    pub values: HashMap<Handle<Expression>, String>,
    /// How often each name has been given.
    uses: HashMap<String, u32>,
    text: String,
}

pub fn print(printer: Printer<'_>, handle: Handle<Function>) -> String {
    let (function, info) = (&printer.module.functions[handle], &printer.info[handle]);
    let (locals, values, uses) = Default::default();
    let mut body = Body { printer, function, info, arguments: Vec::new(), locals, values, uses, text: String::new() };

    let mut declared = Vec::new();
    for argument in &function.arguments {
        let name = body.fresh(argument.name.as_deref());
        declared.push(format!("{} {name}", printer.named_type(argument.ty)));
        body.arguments.push(name);
    }
    let result = function.result.as_ref().map_or("void".into(), |result| printer.named_type(result.ty));
    body.line(0, format!("{result} mfx_{}({}) {{", function.name.as_ref().unwrap(), declared.join(", ")));
    for (handle, local) in function.local_variables.iter() {
        let name = body.fresh(local.name.as_deref());
        let value = local.init.map_or_else(|| printer.zero(local.ty), |init| body.whole_expression(init));
        body.line(1, format!("{} {name} = {value};", printer.named_type(local.ty)));
        body.locals.insert(handle, name);
    }
    body.block(1, &function.body);
    body.text + "}\n"
}

impl Body<'_> {
    /// No language has a keyword, and no engine a variable, that ends as these names do.
    fn fresh(&mut self, name: Option<&str>) -> String {
        let name = name.unwrap_or("t");
        let uses = self.uses.entry(name.to_owned()).and_modify(|uses| *uses += 1).or_insert(1);
        if *uses == 1 { format!("{name}_") } else { format!("{name}_{uses}") }
    }

    fn line(&mut self, depth: usize, line: impl AsRef<str>) {
        self.text += &format!("{}{}\n", "\t".repeat(depth), line.as_ref());
    }

    fn keep(&mut self, depth: usize, handle: Handle<Expression>, value: String) {
        let function = self.function;
        let name = self.fresh(function.named_expressions.get(&handle).map(String::as_str));
        self.line(depth, format!("{} {name} = {value};", self.printer.resolved_type(&self.info[handle].ty)));
        self.values.insert(handle, name);
    }

    fn block(&mut self, depth: usize, block: &Block) {
        block.iter().for_each(|statement| self.statement(depth, statement));
    }

    fn statement(&mut self, depth: usize, statement: &Statement) {
        match statement {
            Statement::Emit(range) => {
                for handle in range.clone() {
                    if self.function.named_expressions.contains_key(&handle) {
                        self.keep(depth, handle, self.whole_expression(handle));
                    }
                }
            }
            // Every name in a function is its own, so no scope is needed.
            Statement::Block(block) => self.block(depth, block),
            Statement::If { condition, accept, reject } => {
                if accept.is_empty() {
                    self.line(depth, format!("if (!{}) {{", self.expression(*condition)));
                } else {
                    self.line(depth, format!("if ({}) {{", self.whole_expression(*condition)));
                    self.block(depth + 1, accept);
                    if !reject.is_empty() {
                        self.line(depth, "} else {");
                    }
                }
                self.block(depth + 1, reject);
                self.line(depth, "}");
            }
            Statement::Loop { body, continuing, break_if: None } => {
                self.line(depth, "while (true) {");
                self.block(depth + 1, body);
                self.block(depth + 1, continuing);
                self.line(depth, "}");
            }
            Statement::Break => self.line(depth, "break;"),
            Statement::Return { value: None } => self.line(depth, "return;"),
            Statement::Return { value: Some(value) } => {
                self.line(depth, format!("return {};", self.whole_expression(*value)));
            }
            Statement::Store { pointer, value } => {
                self.line(depth, format!("{} = {};", self.expression(*pointer), self.whole_expression(*value)));
            }
            Statement::Call { function, arguments, result } => {
                let name = self.printer.module.functions[*function].name.as_ref().unwrap();
                let call = self.call(&format!("mfx_{name}"), arguments.iter().copied());
                match result {
                    Some(result) => self.keep(depth, *result, call),
                    None => self.line(depth, call + ";"),
                }
            }
            other => panic!("the printer has no {other:?}, which {:?} uses", self.function.name),
        }
    }
}
