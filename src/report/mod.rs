mod figure;
mod render;
