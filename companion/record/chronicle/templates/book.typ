// The chronicle as an A5 book. It imports no package and uses Typst's own font, so it works offline.
#let book = json(bytes(sys.inputs.book))
#let (red, soft, rule) = (rgb("8f3428"), rgb("5f594e"), rgb("c4b99f"))

#set document(title: book.title, author: book.authors, keywords: sys.inputs.label)
#set page(paper: "a5", margin: (inside: 21mm, outside: 17mm, top: 22mm, bottom: 22mm))
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en", region: "gb")
#set par(justify: true, leading: 0.62em, spacing: 0.95em)
// A word longer than a line, such as a web address, may break anywhere.
// Scripts that are written with no spaces break by rules of their own.
#show regex("[^\\s\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}\\u{3000}-\\u{30ff}\\u{ff00}-\\u{ffef}]{30,}"): word => word.text.clusters().map(box).join()

#let lines(source) = {
  show regex("['\"]"): mark => smartquote(double: mark.text == "\"")
  source.split("\n").map(line => [#line]).join(linebreak())
}
// A paragraph runs the way that its first letter does.
#let directed(source, body) = if source.contains(regex("^\\P{L}*[\\p{Hebrew}\\p{Arabic}]")) {
  block(width: 100%, { set text(dir: rtl); par(body) })
} else { body }
#let words(source) = source.trim().split(regex("\n\s*\n")).map(lines).join(parbreak())
#let prose(source) = directed(source, words(source))
#let styles = (em: emph, strong: strong, mark: highlight.with(fill: rgb("f1e3b0")))
#let told(paragraphs) = paragraphs.map(spans => directed(spans.map(array.first).sum(default: ""), spans.map(
  ((source, names)) => names.fold(lines(source), (body, name) => styles.at(name)(body))
).join())).join(parbreak())
#let caption(source) = text(9pt, soft, tracking: 0.05em, smallcaps(all: true, words(source)))
#let ornament = line(length: 12mm, stroke: 0.7pt + red)

// Centred, in lines of about equal length: as narrow as it can be set without gaining a line.
#let balanced(body) = layout(room => {
  set par(justify: false, leading: 0.5em)
  let height(width) = measure(block(width: width, par(justify: false, leading: 0.5em, body))).height
  let width = room.width
  while width > room.width / 2 and height(width - 6pt) == height(room.width) { width -= 6pt }
  align(center, block(width: width, body))
})

#let boxes(row) = box(row.map(((figure, struck)) => box(
  width: 12pt, height: 12pt, baseline: 3pt, stroke: 0.5pt + rule,
  {
    place(center + horizon, text(9pt, if struck { soft } else { black }, figure))
    if struck { place(line(start: (0%, 100%), end: (100%, 0%), stroke: 0.5pt + red)) }
  },
)).join(h(2pt)))

#let reference(to) = link(label(to.key), context [
  #words(to.text), page~#counter(page).at(label(to.key)).first()])

#let telling(piece) = {
  let body = {
    if piece.caption != "" { block(sticky: true, below: 0.6em, caption(piece.caption)) }
    if piece.question != "" {
      set par(justify: false)
      block(sticky: true, below: 0.65em, par(text(9.5pt, soft, emph(words(piece.question)))))
    }
    told(piece.paragraphs)
    if piece.teller != "" { text(9.5pt, soft, emph[ —#sym.wj~#words(piece.teller)]) }
    parbreak()
  }
  let apart = if piece.apart { (stroke: (left: 0.6pt + rule), inset: (left: 10pt, y: 1pt)) } else { (:) }
  block(width: 100%, spacing: 1.2em, ..apart, body)
}

#let card(piece) = {
  set par(justify: false)
  let note = text(9.5pt, soft, {
    words(piece.note)
    if piece.memorial != none [ #reference(piece.memorial).]
  })
  if piece.name == "" {
    block(sticky: true, boxes(piece.boxes) + h(8pt) + note)
  } else {
    block(width: 100%, breakable: false, stroke: 0.5pt + rule, inset: 9pt, spacing: 7pt, grid(
      columns: (1fr, auto), gutter: 8pt, align: horizon,
      text(13pt, words(piece.name)), boxes(piece.boxes),
      grid.cell(colspan: 2, note),
    ))
  }
}

#let picture(piece) = {
  set par(justify: false)
  align(center, image(bytes(piece.svg), format: "svg", width: 100%, alt: piece.description))
  let lines = piece.legend.map(line => text(9.5pt, soft, words(line)))
  let fits-a-page = lines.len() <= 50
  block(breakable: not fits-a-page, below: 2em, grid(columns: (1fr, 1fr), gutter: 7pt, ..lines))
}

#let sheet(piece) = {
  set par(justify: false)
  show regex("[■□]"): it => box(
    width: 7pt, height: 7pt, stroke: 0.5pt + soft, fill: if it.text == "■" { red },
  ) + h(1.5pt)
  table(
    columns: (2fr, 3fr), inset: (x: 2pt, y: 5pt), stroke: (bottom: 0.4pt + rule, rest: none),
    ..piece.rows.map(((name, value)) => (caption(name), prose(value))).flatten(),
  )
}

#let small(body) = par(justify: false, leading: 0.5em, text(8.5pt, soft, body))

#let set-piece(piece) = {
  if piece.kind == "heading" [#heading(level: 2, words(piece.text))#label(piece.key)]
  else if piece.kind == "telling" { telling(piece) }
  else if piece.kind == "card" { card(piece) }
  else if piece.kind == "picture" { picture(piece) }
  else if piece.kind == "rows" { sheet(piece) }
  else if piece.kind == "links" { small[#piece.caption: #piece.links.map(reference).join[ · ]] }
  else if piece.style == "dice" { align(right, block(inset: (left: 18%), below: 1.4em, small(words(piece.text)))) }
  else if piece.style == "fact" { emph(prose(piece.text)) }
  else { prose(piece.text) }
  parbreak()
}

#show heading: set text(weight: "regular", hyphenate: false)
#show heading: set par(justify: false)
#show heading.where(level: 1): title => block(width: 100%, inset: (top: 9mm), below: 7mm, sticky: true, {
  balanced(text(19pt, title.body))
  align(center, block(above: 4mm, ornament))
})
#show heading.where(level: 2): set text(12.5pt, red)
#show heading.where(level: 2): set block(above: 1.7em, below: 0.8em)

// The title page, with the credits on its back.
#let (..chapters, credits) = book.chapters
#page({
  set align(center)
  set text(hyphenate: false)
  v(2fr)
  let longest = calc.max(1, ..book.title.split().map(word => word.clusters().len()))
  let size = calc.min(if book.title.clusters().len() > 30 { 24pt } else { 32pt }, 480pt / longest)
  balanced(text(calc.max(size, 14pt), words(book.title)))
  block(spacing: 8mm, ornament)
  for subtitle in book.subtitles { balanced(text(12pt, emph(words(subtitle)))) }
  v(3fr)
  caption(book.dates)
})
#page(align(bottom, for piece in credits.pieces { small(words(piece.text)) }))

// The book's title heads a left-hand page and the chapter's a right-hand one, unless it opens there.
#let running-head = context {
  let number = here().page()
  let next = query(heading.where(level: 1).after(here())).at(0, default: none)
  if next == none or next.location().page() != number {
    let title = if calc.even(number) { book.title } else { state("chapter").get() }
    let letters = title.clusters()
    align(center, caption(if letters.len() > 56 { letters.slice(0, 55).join() + "…" } else { title }))
  }
}
#set page(header: running-head, footer: context align(center, text(9pt, soft, counter(page).display())))

#show outline.entry: set block(spacing: 1.1em)
#set outline.entry(fill: text(rule, repeat(gap: 3pt)[.]))
#outline(title: [Contents], depth: 1)

#for chapter in chapters {
  // A chapter of one paragraph, such as a list of names, would waste a page of its own.
  let is-slight = chapter.pieces.map(piece => piece.kind) == ("paragraph",) and chapter.date == ""
  if is-slight { v(12mm) } else { pagebreak(weak: true) }
  set align(center) if is-slight
  [#heading(words(chapter.title))#label(chapter.key)]
  state("chapter").update(chapter.title)
  if chapter.date != "" { align(center, block(above: 4mm, below: 8mm, sticky: true, caption(chapter.date))) }
  for piece in chapter.pieces { set-piece(piece) }
}
