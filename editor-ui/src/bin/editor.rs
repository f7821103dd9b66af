fn main() {
    editor_ui::start(editor_ui::workspace::page);
}
