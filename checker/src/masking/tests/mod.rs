mod gadgets;
mod probing;
mod programs;
