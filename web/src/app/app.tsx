import type { JSX } from "preact";
import { LocationProvider, Route, Router } from "preact-iso/router";

import { MembersOnly, SignInDialog } from "../account/sign-in";
import { MarketPage } from "../pages/market";
import { MarketsPage } from "../pages/markets";
import { NotFoundPage } from "../pages/not-found";
import { SignInPage } from "../pages/sign-in";
import { Toasts } from "../ui/toasts";
import { Header } from "./header";
import { onDemand } from "./on-demand";

const AccountPage = onDemand("AccountPage");
const CreatePage = onDemand("CreatePage");
const GuidePage = onDemand("GuidePage");
const LeaderboardPage = onDemand("LeaderboardPage");
const ProfilePage = onDemand("ProfilePage");
const AdminPage = onDemand("AdminPage");
const JoinPage = onDemand("JoinPage");
const NotificationsPage = onDemand("NotificationsPage");
const OidcPage = onDemand("OidcPage");
const OrganisePage = onDemand("OrganisePage");
const ResetPage = onDemand("ResetPage");
const TournamentPage = onDemand("TournamentPage");
const TournamentsPage = onDemand("TournamentsPage");
const PortfolioPage = onDemand("PortfolioPage");
const QuestionPage = onDemand("QuestionPage");

export function App(): JSX.Element {
  return (
    // Links into the API, such as exports, are the server's to answer.
    <LocationProvider scope={/^\/(?!v1\/)/}>
      <Header />
      <main id="main">
        <MembersOnly>
          <Router>
            <Route path="/" component={MarketsPage} />
            <Route path="/markets/:id/:tab?" component={MarketPage} />
            <Route path="/questions/:id" component={QuestionPage} />
            <Route path="/create" component={CreatePage} />
            <Route path="/portfolio/:tab?" component={PortfolioPage} />
            <Route path="/leaderboard/:by?" component={LeaderboardPage} />
            <Route path="/people/:id" component={ProfilePage} />
            <Route path="/tournaments" component={TournamentsPage} />
            <Route path="/tournaments/:id/:tab?" component={TournamentPage} />
            <Route path="/organise" component={OrganisePage} />
            <Route path="/join" component={JoinPage} />
            <Route path="/notifications" component={NotificationsPage} />
            <Route path="/admin/:tab?" component={AdminPage} />
            <Route path="/reset" component={ResetPage} />
            <Route path="/oidc" component={OidcPage} />
            <Route path="/account" component={AccountPage} />
            <Route path="/sign-in" component={SignInPage} />
            <Route path="/sign-up" component={SignInPage} />
            <Route path="/guide" component={GuidePage} />
            <Route default component={NotFoundPage} />
          </Router>
        </MembersOnly>
      </main>
      <SignInDialog />
      <Toasts />
    </LocationProvider>
  );
}
