mod report;
mod text;
