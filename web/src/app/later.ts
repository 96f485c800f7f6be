// What a first visit does not need. It is one file, so that it arrives in one request.
export { ConditionalTab } from "../market/insights/conditional-tab";
export { InsightsTab } from "../market/insights/insights-tab";
export { ManageTab } from "../market/manage/manage-tab";
export { AccountPage } from "../pages/account";
export { CreatePage } from "../pages/create";
export { GuidePage } from "../pages/guide";
export { PortfolioPage } from "../pages/portfolio";
export { QuestionPage } from "../pages/question";
export { LeaderboardPage } from "../pages/leaderboard";
export { ProfilePage } from "../pages/profile";
export { MarketScore } from "../scores/market-score";
