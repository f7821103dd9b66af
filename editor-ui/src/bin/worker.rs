fn main() {
    editor_ui::worker::serve();
}
