from django.contrib import admin
from django.contrib.auth.models import Group, User

from apps.accounts.models import Token
from apps.accounts.pages import AdminSignInForm
from apps.accounts.token_admin import TokenAdmin
from apps.accounts.user_admin import UserAdmin

admin.site.login_form = AdminSignInForm
admin.site.login_template = "admin/accounts/sign_in.html"

# A role says all that a user may do, so Django's groups and per-model permissions would only mislead.
admin.site.unregister([Group, User])
admin.site.register(User, UserAdmin)
admin.site.register(Token, TokenAdmin)
