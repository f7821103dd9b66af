system_prompt: You take bookings.
initial_node: ask
nodes:
  - id: ask
    name: Ask
    static_text: Which day suits you?  # Keep it short.
    edges:
      - {id: chosen, condition: The caller names a day, target_node_id: done}
  - {id: done, name: Done, static_text: See you then., is_final: true}
