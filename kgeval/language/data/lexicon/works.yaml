# Books, films, music, software and buildings.
relations:
  created: {same: [made, originated, crafted, generated, creation], object: thing}
  notable work: {same: [work, major work, works, best known work], stated_by: [created, known for, performed]}
  author:
    same: [written by, authored by, penned by, coauthor, drafted by, novel by, book by, poem by, play by, essay by, paper by, by]
    inverse: [authors, wrote, coauthored]
    implies: [^created]
    stated_by: [^created]
  screenwriter: {same: [screenplay by, scriptwriter, script by], inverse: [wrote screenplay for, scripted, wrote script for], implies: [author], stated_by: [author]}
  lyricist: {same: [lyrics by, words by], inverse: [wrote lyrics for, wrote lyrics of], implies: [author], stated_by: [author]}
  composed: {same: [wrote music for, scored, set to music], inverse: [music by, score by], implies: [created], stated_by: [^author], object: thing}
  songwriter: {implies: [lyricist, ^composed]}
  directed: {inverse: [director, film director], implies: [created], stated_by: [leads], object: thing}
  producer: {same: [produced by, executive producer, record producer], stated_by: [^makes], implies: [^makes]}
  production company: {same: [studio, production studio], stated_by: [^makes]}
  edited: {inverse: [editor, editor in chief], object: thing}
  translated: {inverse: [translator], object: thing}
  illustrated: {inverse: [illustrator], implies: [created], object: thing}
  painted: {same: [drew, sculpted, carved, photographed, engraved], inverse: [painting by, sculptor], implies: [created], object: thing}
  designed: {inverse: [architect], implies: [created], object: thing}
  built: {same: [constructed, erected], inverse: [main building contractor], implies: [created], stated_by: [makes], object: thing}
  developed: {same: [programmed, engineered, implemented, coded], implies: [created], stated_by: [created], object: thing}
  published: {same: [issued, printed, put out, brought out], object: thing, stated_by: [released]}
  released: {object: thing}
  published in: {same: [appeared in journal, printed in, journal, serialized in], object: thing}
  publication date:
    same: [published, published on, published in, released, released on, released in, release date, release year, publication year, issued on,
      issued in, came out in, came out on, premiered on, premiered in, aired on, aired in, debuted on, debuted in, premiere date, air date, appeared in]
    object: date
    single: true
    stated_by: [date, start date]
  performed:
    same: [sang, recorded, covered song, interpreted]
    inverse: [artist, recording artist, album by, song by, single by, album of, single of, song of, track by, vocals by, vocalist, featured artist]
    stated_by: [released, created]
    object: thing
  record label: {same: [signed to, released on, released through, recorded for, signed to label, on label], stated_by: [^released, ^published, plays for, name], object: thing}
  cast member:
    same: [stars, starring, actor, actress, cast, features actor, star]
    inverse: [acted in, starred in, played role in, cast in, performed in, guest starred in]
    stated_by: [^present in work]
  portrayed: {same: [played role of, played character, voiced, character role, played part of], stated_by: [plays], object: thing}
  present in work: {same: [appears in, features in, mentioned in, depicted in, figures in, described in, introduced in, portrayed in], inverse: [features, depicts, mentions], object: thing}
  character: {same: [protagonist, antagonist, hero, heroine, villain, narrator], implies: [^present in work], stated_by: [^present in work]}
  series: {same: [part of series, in series, installment of, episode of, volume of, entry in, season of, book in, novel in, game in, film in, franchise], implies: [part of], stated_by: [part of]}
  track on: {same: [song on, single from, from album, on album, appears on, included on, track of, song from], inverse: [track, tracklist], implies: [part of], object: thing}
  based on: {same: [adapted from, adaptation of, derived from, remake of, modelled on, derivative of], inverse: [adapted into, adapted as, derivative work, basis for]}
  genre: {same: [style, music genre, literary genre, in genre], stated_by: [type]}
  set in: {same: [narrative location, setting, story set in], stated_by: [took place in], object: thing}
  filmed in: {same: [shot in, filming location, filmed at], object: thing}
  broadcaster: {same: [aired on, broadcast on, original network, network, original broadcaster, shown on, channel, broadcast by, aired by, premiered on, televised by], object: thing}
  presenter: {same: [presented by, anchored by], stated_by: [^organized]}
  platform: {same: [released for, available on, available for, runs on platform, ported to, operating system, developed for], stated_by: [record label, uses], object: thing}
  license: {same: [licence, licensed under, released under, copyright license]}
  dedicated to: {same: [dedicatee, commemorates, honors, in memory of], object: thing}
  collection: {same: [exhibited at, displayed at, held by, on display at], implies: [located in]}
never:
  - [author, edited, translated, illustrated, published, directed]
  - [directed, producer, cast member, composed]
  - [set in, filmed in]
