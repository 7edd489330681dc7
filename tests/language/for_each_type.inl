// Included once for each ELEMENT, as C does in place of templates.
inline ELEMENT grown(ELEMENT value) { return value * ELEMENT(1.5); }

struct BOX {
  ELEMENT held;
  ELEMENT half() const { return held * ELEMENT(0.5); }
};
