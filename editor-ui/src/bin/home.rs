fn main() {
    editor_ui::start(editor_ui::home::page);
}
