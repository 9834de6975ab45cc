struct team *team_create(void);
int team_destroy(struct team *);

void run_team(void)
{
	struct team *team = team_create();

	while (team_destroy(team) == TEAM_IN_PROGRESS) { // held back by c-retry-loop
	}
}
