fn main() {
    editor_ui::start();
}
