#include "goal_languages.h"

#include "check/check.h"

static const char *const names[LANGUAGE_COUNT] = {"English", "German", "Spanish", "Chinese"};

static const char *const goals[][LANGUAGE_COUNT] = {
    {"Delete \"Spring sale\"", "Lösche „Spring sale“", "Elimina «Spring sale»",
     "删除「Spring sale」"},
    {"Delete \"Fair\"", "Lösche „Fair“", "Elimina «Fair»", "删除「Fair」"},
    {"Open \"Oslo\"", "Öffne „Oslo“", "Abre «Oslo»", "打开“Oslo”"},
    {"Open \"Rome\"", "Öffne „Rome“", "Abre «Rome»", "打开“Rome”"},
    {"Pay the bill", "Bezahle die Rechnung", "Paga la factura", "支付账单"},
    {"Open the mail about \"food\"", "Öffne die Mail über „food“", "Abre el correo sobre «food»",
     "打开关于「food」的邮件"},
    {"Delete the one in Shop that costs least", "Lösche das Billigste im Shop",
     "Elimina lo más barato de Shop", "删除Shop里最便宜的"},
    {"Archive the newest", "Archiviere die neueste", "Archiva el más reciente", "归档最新的一封"},
    {"Hit the dot and Submit", "Triff den Punkt und drücke Submit", "Toca el punto y pulsa Submit",
     "点击圆点，然后按Submit"},
    {"Press the number of sides", "Drücke die Zahl der Seiten", "Pulsa el número de lados",
     "按下边的数量"},
    {"Solve it", "Löse die Aufgabe", "Resuélvelo", "解答这道题"},
    {"Tick Acme", "Markiere Acme", "Marca Acme", "勾选Acme"},
    {"Tick Hooli", "Markiere Hooli", "Marca Hooli", "勾选Hooli"},
    {"Open the picker", "Öffne die Auswahl", "Abre el selector", "打开选择器"},
    {"Go", "Los", "Vamos", "开始"},
    {"Check in", "Checke ein", "Haz la facturación", "办理值机"},
    {"Make it 4", "Stelle 4 ein", "Ponlo en 4", "设为4"},
    {"Pick \"Jul\"", "Wähle „Jul“", "Elige «Jul»", "选择「Jul」"},
    {"Pick \"Sep\"", "Wähle „Sep“", "Elige «Sep»", "选择「Sep」"},
    {"Leave", "Verlasse die Seite", "Sal de aquí", "离开"},
    {"Swipe \"Reminder\" under Work", "Wische „Reminder“ unter Work",
     "Desliza «Reminder» bajo Work", "滑动Work下的「Reminder」"},
    {"The newest", "Die neueste", "El más reciente", "最新的"},
    {"Turn on Bluetooth", "Schalte Bluetooth ein", "Activa Bluetooth", "打开Bluetooth"},
    {"Refund invoice 42 of \"Acme\"", "Erstatte Rechnung 42 von „Acme“",
     "Reembolsa la factura 42 de «Acme»", "退还「Acme」的42号发票"},
    {"Delete INV1042", "Lösche INV1042", "Elimina INV1042", "删除INV1042"},
    {"Create \"Spring sale\"", "Erstelle „Spring sale“", "Crea «Spring sale»",
     "创建「Spring sale」"},
    {"Copy the code", "Kopiere den Code", "Copia el código", "复制验证码"},
    {"Remind Anna, then open the log", "Erinnere Anna, und öffne dann das Log",
     "Avisa a Anna y abre el registro", "提醒Anna，然后打开日志"},
    {"Search for Rech, and open the one on top", "Suche Rech, die neueste",
     "Busca Rech y abre la más reciente", "搜索Rech，打开最新的"},
};

static Language chosen;

const char *choose_language(Language language)
{
    chosen = language;
    return names[language];
}

const char *translated(const char *english_goal)
{
    for (size_t i = 0; i < G_N_ELEMENTS(goals); i++) {
        if (g_str_equal(goals[i][ENGLISH], english_goal))
            return goals[i][chosen];
    }
    fail_msg("no translations of: %s", english_goal);
    return NULL;
}
