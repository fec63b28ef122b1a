#include "widgets/lessons/card_panel.h"
#include "widgets/lessons/prose_view.h"
#include <QAction>
#include <QCheckBox>

namespace icd {

namespace {

/// Its options are links to "#" and their places.
Prose proseOfQuestion(const Question& question, const std::optional<int>& answered, bool isRevealed)
{
    Prose prose = question.prompt + R"(<table width="100%" cellspacing="3">)";
    const bool hasRight = std::ranges::any_of(question.options, &Question::Option::isRight);
    for (int place = 0; place < std::ssize(question.options); ++place) {
        const Question::Option& option = question.options[place];
        if (isRevealed && place != answered && !option.isRight) // To make room for the explanation.
            continue;
        const std::string sign = !isRevealed || !hasRight ? fmt::format("{}.", place + 1) : option.isRight ? "✓" : "✗";
        const std::string text = fmt::format("<b>{}</b> {}", sign, option.text);
        prose += fmt::format(
            "{}{}{}{}</td></tr>", R"(<tr><td class=")", place == answered ? "chosen" : "choice", R"(">)",
            answered ? text : fmt::format("{}{}{}{}</a>", R"(<a class="option" href="#)", place, R"(">)", text));
    }
    prose += "</table>";
    if (!answered)
        return question.isPrediction ? fmt::format("{}{}{}{}", prose, R"(<p><a href="#)", LessonPlayer::noAnswer,
                                                   R"(">Just play it</a></p>)")
                                     : prose;
    return isRevealed ? prose + question.explanation : prose;
}

/// A card's own words say nothing of this, since in a page it may be a recording.
Prose hintOn(Exhibit::Pointer pointer)
{
    if (pointer == Exhibit::Pointer::MovesQuery)
        return "<p><i>Click the stage to move the query.</i></p>";
    if (pointer == Exhibit::Pointer::Nothing)
        return "";
    return "<p><i>Click the stage to place a point, drag one to move it, and right-click to remove it. By keyboard: A "
           "adds, N selects, Shift and the arrows move, L relabels and Del removes.</i></p>";
}

} // namespace

CardPanel::CardPanel(LessonPlayer& player, LessonShelf& shelf, QAction* saveAttempt)
    : m_player(player), m_shelf(shelf),
      m_lessons(described(comboBox(), "Lesson", "Each built-in lesson builds on those before it.")),
      m_maths(described(new QCheckBox("Maths"), "Maths", "Show the card's mathematics in place of its words (M).")),
      m_text(new ProseView("Card", true)), m_dials(new QFormLayout),
      m_note(described(plainLabel({}, true), "Lesson note", "About the data that the lesson uses.")),
      m_save(pushButton("Save my attempt…", saveAttempt->statusTip())),
      m_back(pushButton("Back", "The card before this one (Page Up).")), m_place(plainLabel({}, true)),
      m_next(pushButton("Next", "The card after this one (Page Down)."))
{
    listLessons();
    m_place->setAlignment(Qt::AlignCenter);
    m_place->setWordWrap(false);
    m_dials->setRowWrapPolicy(QFormLayout::WrapLongRows);
    m_maths->setFocusPolicy(Qt::TabFocus);

    auto* choosing = new QHBoxLayout;
    choosing->addWidget(m_lessons, 1);
    choosing->addWidget(m_maths);
    auto* turning = new QHBoxLayout;
    turning->addWidget(m_back);
    turning->addWidget(m_place, 1);
    turning->addWidget(m_next);
    auto* column = new QVBoxLayout(this);
    column->addLayout(choosing);
    column->addWidget(m_text, 1);
    column->addWidget(m_note);
    column->addLayout(m_dials);
    column->addWidget(m_save);
    column->addLayout(turning);
    m_note->hide();
    m_save->hide();

    connect(m_lessons, &QComboBox::activated, this, [this](int lesson) { showCard(lesson, 0); });
    connect(m_maths, &QCheckBox::toggled, this, &CardPanel::showText);
    connect(m_save, &QPushButton::clicked, saveAttempt, &QAction::trigger);
    connect(m_back, &QPushButton::clicked, this, [this] { turn(false); });
    connect(m_next, &QPushButton::clicked, this, [this] { turn(true); });
    connect(
        m_text, &QTextBrowser::anchorClicked, &player,
        [&player](const QUrl& address) {
            if (address.scheme().isEmpty())
                player.answer(address.fragment().toInt());
        },
        Qt::QueuedConnection);
    connect(&shelf, &LessonShelf::changed, this, &CardPanel::reload);
    connect(&player, &LessonPlayer::changed, this, [this] {
        m_note->setText(qs(m_player.note()));
        m_note->setVisible(!m_player.note().empty());
        showText();
    });
}

void CardPanel::showCard(int lesson, int card)
{
    const LessonPtr chosen = m_shelf.lessons().at(lesson);
    const std::vector<Card>& cards = chosen->cards;
    m_card = std::min(card, static_cast<int>(cards.size()) - 1);
    const Card& shown = cards[m_card];
    m_lessons->setCurrentIndex(lesson);
    m_shownText.clear();
    m_player.open(chosen, m_card);
    m_maths->setEnabled(!shown.maths.empty());
    m_save->setVisible(shown.placesPoints());
    m_place->setText(qs(fmt::format("{} of {}", m_card + 1, cards.size())));
    m_back->setEnabled(lesson > 0 || m_card > 0);
    m_next->setEnabled(lesson + 1 < m_lessons->count() || &shown != &cards.back());
    while (m_dials->rowCount() > 0)
        m_dials->removeRow(0);
    for (std::size_t dial = 0; shown.exhibit && dial < shown.exhibit->dials.size(); ++dial)
        addDial(shown.exhibit->dials[dial], m_dials->rowCount());
}

void CardPanel::resume()
{
    showCard(m_lessons->currentIndex(), m_card);
}

void CardPanel::turn(bool forward)
{
    const int lesson = m_lessons->currentIndex();
    if (!(forward ? m_next : m_back)->isEnabled())
        return;
    if (const int card = m_card + (forward ? 1 : -1);
        card >= 0 && card < std::ssize(m_shelf.lessons().at(lesson)->cards))
        showCard(lesson, card);
    else
        showCard(lesson + (forward ? 1 : -1), forward ? 0 : std::numeric_limits<int>::max());
}

void CardPanel::toggleMaths()
{
    m_maths->toggle();
}

void CardPanel::listLessons()
{
    const int shown = std::max(0, m_lessons->currentIndex());
    m_lessons->clear();
    for (const LessonPtr& lesson : m_shelf.lessons())
        m_lessons->addItem(
            qs((lesson->path.empty() ? fmt::format("{}. ", m_lessons->count() + 1) : "") + printable(lesson->title)));
    m_lessons->setCurrentIndex(shown);
}

void CardPanel::reload(int lesson)
{
    listLessons();
    if (m_player.card() != nullptr && lesson == m_lessons->currentIndex())
        resume();
}

void CardPanel::showText()
{
    const Card* card = m_player.card();
    if (card == nullptr)
        return;
    Prose prose = fmt::format("<h3>{}</h3>", plainProse(card->title));
    if (m_maths->isChecked() && !card->maths.empty() && !m_player.isWaiting())
        prose += card->maths;
    else
        prose += card->text +
                 (card->question ? proseOfQuestion(*card->question, m_player.answered(), m_player.isRevealed()) : "");
    if (card->exhibit && !m_maths->isChecked())
        prose += hintOn(card->exhibit->pointer);
    if (std::exchange(m_shownText, prose) != prose)
        m_text->setProse(prose, {m_player.lesson(), &m_player.lesson()->pictures});
}

void CardPanel::addDial(const Dial& dial, int index)
{
    const int first = m_player.choices().options[index];
    const auto choose = [this, index](int option) {
        Choices choices = m_player.choices();
        choices.options[index] = option;
        m_player.choose(std::move(choices));
    };
    if (!dial.isSlider) {
        QComboBox* box = addField(m_dials, qs(dial.name), comboBox(), qs(dial.tip));
        for (const std::string& option : dial.options)
            box->addItem(qs(option));
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        box->setCurrentIndex(first);
        connect(box, &QComboBox::activated, this, choose);
        return;
    }
    auto* slider = described(new QSlider(Qt::Horizontal), qs(dial.name), qs(dial.tip));
    slider->setRange(0, static_cast<int>(dial.options.size()) - 1);
    slider->setPageStep(1);
    slider->setValue(first);
    slider->setTickPosition(QSlider::TicksBelow);
    slider->setFocusPolicy(Qt::TabFocus);
    QLabel* value = plainLabel(qs(dial.options[first]));
    value->setMinimumWidth(fontMetrics().horizontalAdvance("8888"));
    auto* row = new QHBoxLayout;
    row->addWidget(slider, 1);
    row->addWidget(value);
    m_dials->addRow(qs(dial.name), row);
    connect(slider, &QSlider::valueChanged, value, [&dial, value, choose](int option) {
        value->setText(qs(dial.options[option]));
        choose(option);
    });
}

} // namespace icd
